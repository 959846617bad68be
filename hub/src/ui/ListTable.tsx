import { Box, Paper, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

export interface Column<Row> {
  title: string;
  width: number | string;
  isNumber?: boolean;
  cell: (row: Row) => ReactNode;
  /** On a narrow screen it goes under the row's name, without its title. Default: `cell`. */
  narrow?: (row: Row) => ReactNode;
}

interface Props<Row> {
  /** The title of the first column, which takes the width that is left. */
  title: string;
  rows: Row[];
  name: (row: Row) => ReactNode;
  detail?: (row: Row) => ReactNode;
  columns: Column<Row>[];
  actions?: (row: Row) => ReactNode;
  actionsWidth?: number;
}

export function ListTable<Row extends { id: string }>(props: Props<Row>): ReactNode {
  const { columns, detail, actions, actionsWidth = 52 } = props;
  return (
    <Paper style={{ overflow: "hidden" }}>
      <Table highlightOnHover={false} style={{ overflowWrap: "anywhere" }}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{props.title}</Table.Th>
            {columns.map(({ title, width, isNumber }) => (
              <Table.Th key={title} w={width} ta={isNumber ? "right" : undefined} visibleFrom="md">
                {title}
              </Table.Th>
            ))}
            {actions && <Table.Th w={actionsWidth} aria-label="Actions" />}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {props.rows.map((row) => (
            <Table.Tr key={row.id}>
              <Table.Td>
                <Text component="div" size="sm" fw={600}>
                  {props.name(row)}
                </Text>
                <Text component="div" size="sm" c="dimmed">
                  {detail?.(row)}
                </Text>
                <Box hiddenFrom="md" c="dimmed">
                  {columns.map(({ title, cell, narrow = cell }) => (
                    <div key={title}>{narrow(row)}</div>
                  ))}
                </Box>
              </Table.Td>
              {columns.map(({ title, isNumber, cell }) => (
                <Table.Td key={title} ta={isNumber ? "right" : undefined} visibleFrom="md">
                  {cell(row)}
                </Table.Td>
              ))}
              {actions && (
                <Table.Td ta="right" pl={0} pr="xs">
                  {actions(row)}
                </Table.Td>
              )}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
