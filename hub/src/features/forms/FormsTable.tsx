import type { FormsQuery } from "@formgate/client";
import { Anchor, Paper, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { formatTime } from "../../ui/format";
import rows from "../../ui/rows.module.css";
import { FormMenu } from "./FormMenu";
import { FormStatus } from "./FormStatus";
import { allows } from "./tabs";

interface TableProps {
  forms: FormsQuery["forms"]["items"];
  withCounts: boolean;
}

export function FormsTable({ forms, withCounts }: TableProps): ReactNode {
  return (
    <Paper style={{ overflow: "hidden" }}>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Name</Table.Th>
            <Table.Th w={110}>Status</Table.Th>
            {withCounts && (
              <Table.Th w={104} ta="right" visibleFrom="xs">
                Completed
              </Table.Th>
            )}
            <Table.Th w={190} ta="right" visibleFrom="sm">
              Changed
            </Table.Th>
            <Table.Th w={44} aria-label="Actions" />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {forms.map((form) => (
            <Table.Tr key={form.id} className={rows.row}>
              <Table.Td>
                <Anchor
                  component={Link}
                  to={`/forms/${form.id}/${form.activeVersion && allows(form, "VIEW_SUBMISSIONS") ? "responses" : "edit"}`}
                  className={rows.link}
                  c="inherit"
                  fw={600}
                  lineClamp={2}
                >
                  {form.name}
                </Anchor>
                {form.description && (
                  <Text size="sm" c="dimmed" truncate>
                    {form.description}
                  </Text>
                )}
                {withCounts && (
                  <Text size="sm" c="dimmed" hiddenFrom="xs">
                    {form.completedCount?.toLocaleString()} completed
                  </Text>
                )}
              </Table.Td>
              <Table.Td>
                <FormStatus form={form} />
              </Table.Td>
              {withCounts && (
                <Table.Td ta="right" visibleFrom="xs">
                  {form.completedCount?.toLocaleString()}
                </Table.Td>
              )}
              <Table.Td ta="right" c="dimmed" visibleFrom="sm">
                {formatTime(form.modifiedAt)}
              </Table.Td>
              <Table.Td px={0} pos="relative">
                <FormMenu form={form} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
