import { FormsDocument, type FormSort, type FormsQuery } from "@formgate/client";
import {
  Anchor,
  Button,
  Group,
  NativeSelect,
  Paper,
  Stack,
  Table,
  Text,
  Title,
} from "@mantine/core";
import { FilePlus2, Plus, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useLoad } from "../../app/api";
import { EmptyState } from "../../ui/EmptyState";
import { formatTime } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { pageInput, Pager } from "../../ui/Pager";
import rows from "../../ui/rows.module.css";
import { SearchInput } from "../../ui/SearchInput";
import { useUrlState } from "../../ui/useUrlState";
import { useCan } from "../sessions/viewer";
import { FormStatus } from "./FormStatus";
import { allows } from "./tabs";

const SORTS: { value: string; label: string; sort: FormSort }[] = [
  { value: "changed", label: "Last changed", sort: { by: "MODIFIED_AT", direction: "DESC" } },
  { value: "newest", label: "Newest first", sort: { by: "CREATED_AT", direction: "DESC" } },
  { value: "oldest", label: "Oldest first", sort: { by: "CREATED_AT", direction: "ASC" } },
  { value: "name", label: "By name", sort: { by: "NAME", direction: "ASC" } },
];

export function FormsPage(): ReactNode {
  const can = useCan();
  const withCounts = can("submissions.view");
  const [view, setView] = useUrlState({ search: "", sort: "changed" });
  const load = useLoad(FormsDocument, {
    search: view.search || null,
    sort: SORTS.find(({ value }) => value === view.sort)?.sort,
    page: pageInput(view.page),
    withCounts,
  });

  return (
    <Stack>
      <title>Forms · Formgate</title>
      <Group justify="space-between">
        <Title>Forms</Title>
        {can("forms.create") && (
          <Button component={Link} to="/forms/new" leftSection={<Plus size={16} />}>
            New form
          </Button>
        )}
      </Group>
      <Group gap="xs">
        <SearchInput
          label="Search forms"
          value={view.search}
          onChange={(search) => setView({ search })}
        />
        <NativeSelect
          aria-label="Sort"
          data={SORTS.map(({ value, label }) => ({ value, label }))}
          value={view.sort}
          onChange={(event) => setView({ sort: event.currentTarget.value })}
        />
      </Group>
      <Loaded load={load}>
        {({ forms }) =>
          forms.totalCount > 0 ? (
            <>
              <FormsTable forms={forms.items} withCounts={withCounts} />
              <Pager list={forms} noun="form" onChange={(page) => setView({ page })} />
            </>
          ) : (
            <Paper>
              {view.search ? (
                <EmptyState
                  icon={SearchX}
                  title="No form matches"
                  text="Try fewer or other words."
                />
              ) : (
                <EmptyState
                  icon={FilePlus2}
                  title="No forms yet"
                  text={
                    can("forms.create")
                      ? "Start from a sample or paste SurveyJS JSON. Nobody can answer until you publish."
                      : "The forms that others create appear here."
                  }
                >
                  {can("forms.create") && (
                    <Button component={Link} to="/forms/new" variant="light">
                      Create your first form
                    </Button>
                  )}
                </EmptyState>
              )}
            </Paper>
          )
        }
      </Loaded>
    </Stack>
  );
}

interface TableProps {
  forms: FormsQuery["forms"]["items"];
  withCounts: boolean;
}

function FormsTable({ forms, withCounts }: TableProps): ReactNode {
  return (
    <Paper style={{ overflow: "hidden" }}>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Name</Table.Th>
            <Table.Th w={{ base: 92, sm: 130 }}>Status</Table.Th>
            {withCounts && (
              <Table.Th w={104} ta="right">
                Completed
              </Table.Th>
            )}
            <Table.Th w={220} ta="right" visibleFrom="sm">
              Changed
            </Table.Th>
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
              </Table.Td>
              <Table.Td>
                <FormStatus form={form} />
              </Table.Td>
              {withCounts && (
                <Table.Td ta="right">{form.completedCount?.toLocaleString()}</Table.Td>
              )}
              <Table.Td ta="right" c="dimmed" visibleFrom="sm">
                {formatTime(form.modifiedAt)}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
