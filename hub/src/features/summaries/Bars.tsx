import { Progress } from "@mantine/core";
import type { ReactNode } from "react";
import { formatShare } from "../../ui/format";
import { Shortened } from "../../ui/Shortened";
import { Earlier } from "./labels";
import classes from "./summaries.module.css";

export interface Bar {
  label: string;
  earlier?: string[];
  /** From 0 to 1. */
  length: number;
  figure: string;
  aside: string;
}

export function shareBar(label: string, count: number, whole: number): Bar {
  return {
    label,
    length: whole && count / whole,
    figure: count.toLocaleString(),
    aside: formatShare(count, whole),
  };
}

/** A table rather than a drawing, so that long labels wrap and the figures can be read and copied. */
export function Bars({ bars }: { bars: Bar[] }): ReactNode {
  return (
    <Shortened items={bars}>
      {(shown) => (
        <table className={classes.bars}>
          <tbody>
            {shown.map(({ label, earlier = [], length, figure, aside }, index) => (
              <tr key={index}>
                <th scope="row">
                  {label}
                  <Earlier earlier={earlier} />
                </th>
                <td aria-hidden>
                  <Progress
                    value={Math.min(length, 1) * 100}
                    size="lg"
                    radius="sm"
                    color="pine.5"
                    bg="gray.1"
                  />
                </td>
                <td>{figure}</td>
                <td>{aside}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Shortened>
  );
}
