import { Paper, Table } from "@mantine/core";
import type { ReactNode } from "react";
import type { Item } from "./listItems";

interface Props {
  items: Item[];
  defaultLocale: string;
  locales: string[];
  actions?: (item: Item) => ReactNode;
}

export function ItemsTable({ items, defaultLocale, locales, actions }: Props): ReactNode {
  return (
    <Paper tabIndex={0} style={{ overflowX: "auto" }}>
      <Table
        miw={140 * (locales.length + 2)}
        verticalSpacing={6}
        highlightOnHover={false}
        style={{ overflowWrap: "anywhere" }}
      >
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Value</Table.Th>
            <Table.Th>Label ({defaultLocale})</Table.Th>
            {locales.map((locale) => (
              <Table.Th key={locale}>{locale}</Table.Th>
            ))}
            {actions && <Table.Th w={44} aria-label="Actions" />}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {items.map((item) => (
            <Table.Tr key={item.value}>
              <Table.Td c="dimmed">{item.value}</Table.Td>
              {["default", ...locales].map((locale) => (
                <Table.Td key={locale}>{item.labels[locale]}</Table.Td>
              ))}
              {actions && (
                <Table.Td p={2} pos="sticky" right={0} bg="var(--fg-surface)">
                  {actions(item)}
                </Table.Td>
              )}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
