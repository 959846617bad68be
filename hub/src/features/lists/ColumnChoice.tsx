import type { DataListFieldsFragment, ListFileLayoutFieldsFragment } from "@formgate/client";
import { Alert, NativeSelect, SimpleGrid, Stack } from "@mantine/core";
import type { ReactNode } from "react";

export type Layout = ListFileLayoutFieldsFragment;

/** What the importer has said of a CSV. The server proposes what is left out. */
export interface Choice {
  headerRow?: number;
  columns?: { index: number; holds: string }[];
}

const HEADER_ROWS = [
  { value: "0", label: "There is none" },
  ...Array.from({ length: 30 }, (_, index) => ({
    value: String(index + 1),
    label: `Row ${index + 1}`,
  })),
];

export function choiceOf({ headerRow, columns }: Layout): Required<Choice> {
  return {
    headerRow,
    columns: columns.flatMap(({ index, holds }) => (holds ? { index, holds } : [])),
  };
}

interface Props {
  list: DataListFieldsFragment;
  layout: Layout;
  onChange: (choice: Choice) => void;
}

/** Lets the importer say where a CSV's header is, and what each column holds. */
export function ColumnChoice({ list, layout, onChange }: Props): ReactNode {
  const { headerRow, columns } = choiceOf(layout);
  const locales = new Set([...list.locales, ...columns.map(({ holds }) => holds)]);
  for (const name of ["value", "default"]) locales.delete(name);
  const uses = [
    { value: "value", label: "The value" },
    { value: "default", label: "The label" },
    ...[...locales].map((locale) => ({ value: locale, label: `The label in ${locale}` })),
    { value: "", label: "Leave it out" },
  ];
  const use = (index: number, holds: string): void => {
    const others = columns.filter((each) => each.index !== index && each.holds !== holds);
    onChange({ headerRow, columns: holds ? [...others, { index, holds }] : others });
  };
  return (
    <Stack gap="xs">
      {layout.isGuessed && (
        <Alert color="yellow" role="note" title="Is this how the file is laid out?">
          Check the header and the columns. Without a label, each value is its own.
        </Alert>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs">
        <NativeSelect
          label="Header"
          description="The items are below it."
          data={HEADER_ROWS}
          value={headerRow}
          onChange={(event) => onChange({ headerRow: Number(event.currentTarget.value) })}
        />
        {layout.columns.map(({ index, heading, samples, holds }) => (
          <NativeSelect
            key={index}
            label={heading || `Column ${index + 1}`}
            description={samples.join(", ") || "Empty"}
            styles={{
              description: { overflow: "hidden", textOverflow: "ellipsis", whiteSpace: "nowrap" },
            }}
            data={uses}
            value={holds ?? ""}
            onChange={(event) => use(index, event.currentTarget.value)}
          />
        ))}
      </SimpleGrid>
    </Stack>
  );
}
