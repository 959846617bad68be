import type { ReactNode } from "react";
import { formatShare } from "../../ui/format";
import { Shortened } from "../../ui/Shortened";
import { Earlier, type Labelled } from "./labels";
import classes from "./summaries.module.css";

interface Props {
  label: string;
  columns: Labelled[];
  rows: (Labelled & { total: number; counts: number[] })[];
}

/** Counts with their share of each row, shaded by that share. */
export function ShareTable({ label, columns, rows }: Props): ReactNode {
  const shade = (share: number): string =>
    `color-mix(in srgb, var(--fg-pine-3) ${Math.round(Math.min(share, 1) * 100)}%, var(--fg-stone-0))`;
  return (
    <Shortened items={rows}>
      {(shown) => (
        <div role="group" aria-label={label} tabIndex={0} style={{ overflowX: "auto" }}>
          <table className={classes.shares}>
            <thead>
              <tr>
                <td />
                {columns.map((column, index) => (
                  <th key={index} scope="col">
                    {column.label}
                    <Earlier earlier={column.earlier} />
                  </th>
                ))}
                <th scope="col">Total</th>
              </tr>
            </thead>
            <tbody>
              {shown.map(({ label, earlier, total, counts }, row) => (
                <tr key={row}>
                  <th scope="row">
                    {label}
                    <Earlier earlier={earlier} />
                  </th>
                  {counts.map((count, column) => (
                    <td key={column} style={{ background: shade(total && count / total) }}>
                      {count.toLocaleString()} <small>({formatShare(count, total)})</small>
                    </td>
                  ))}
                  <td>{total.toLocaleString()}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Shortened>
  );
}
