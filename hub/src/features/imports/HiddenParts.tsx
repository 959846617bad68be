import type { ImportFieldsFragment } from "@formgate/client";
import { Alert, Checkbox, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { formatCount } from "../../ui/format";
import type { Settings } from "./mapping";

interface Props {
  checked: ImportFieldsFragment;
  options: Settings;
  onChange: (changes: Partial<Settings>) => void;
}

/** Says how many of a workbook's rows and columns are hidden, and offers them. */
export function HiddenParts({ checked, options, onChange }: Props): ReactNode {
  const { hiddenRowCount, hiddenColumnCount } = checked;
  if (hiddenRowCount + hiddenColumnCount === 0) return null;
  return (
    <Alert color="yellow" role="note" title="Part of this sheet is hidden">
      <Stack gap="xs">
        What a filter or someone has hidden is left out, unless you include it.
        {hiddenRowCount > 0 && (
          <Checkbox
            label={`Include ${formatCount(hiddenRowCount, "hidden row")}`}
            checked={options.includeHiddenRows}
            onChange={({ currentTarget }) => onChange({ includeHiddenRows: currentTarget.checked })}
          />
        )}
        {hiddenColumnCount > 0 && (
          <Checkbox
            label={`Include ${formatCount(hiddenColumnCount, "hidden column")}`}
            checked={options.includeHiddenColumns}
            onChange={({ currentTarget }) =>
              onChange({ includeHiddenColumns: currentTarget.checked })
            }
          />
        )}
      </Stack>
    </Alert>
  );
}
