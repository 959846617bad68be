import {
  matchesSearch,
  type ImportFieldsFragment,
  type ImportTargetFieldsFragment,
} from "@formgate/client";
import { Alert, Button, Group, NativeSelect, Paper, TextInput } from "@mantine/core";
import { WandSparkles } from "lucide-react";
import { useState, type ReactNode } from "react";
import { formatCount } from "../../ui/format";
import { Pager } from "../../ui/Pager";
import { NoRows, Section } from "../../ui/Section";
import { ColumnRow } from "./ColumnRow";
import { nameOf, SKIPPED, withSuggestedType, type Column, type Uses } from "./mapping";

const PAGE_SIZE = 20;

// They go by the check, so that a column doesn't vanish while it is being changed.
const FILTERS = {
  "All columns": () => true,
  "With a question": ({ question }) => question !== null,
  "New properties": ({ isNew }) => isNew,
  "Existing properties": ({ variableName, isNew }) => variableName !== null && !isNew,
  Skipped: ({ role }) => role === "SKIP",
} satisfies Record<string, (column: Column) => boolean>;
type Filter = keyof typeof FILTERS;

interface Props {
  checked: ImportFieldsFragment;
  audience: ImportTargetFieldsFragment;
  edits: Uses;
  onChange: (changes: Uses) => void;
}

export function Columns({ checked, audience, edits, onChange }: Props): ReactNode {
  const { columns, job } = checked;
  const isLong = columns.length > PAGE_SIZE;
  const [view, setView] = useState({
    jobId: "",
    filter: "All columns" as Filter,
    search: "",
    page: 1,
  });
  if (view.jobId !== job.id) {
    // A question must not hide on a later page.
    const asks = isLong && columns.some(FILTERS["With a question"]);
    const isSame = !asks && view.filter !== "With a question";
    const fresh = {
      filter: asks ? "With a question" : "All columns",
      search: "",
      page: 1,
    } as const;
    setView({ ...(isSame ? view : fresh), jobId: job.id });
  }
  const search = view.search.trim();
  const found = columns
    .filter(FILTERS[view.filter])
    .filter((column) => matchesSearch(nameOf(column), search));
  const page = Math.min(view.page, Math.ceil(found.length / PAGE_SIZE));
  const suggested = columns.flatMap((column) => {
    const use = withSuggestedType(column, edits[column.index] ?? column);
    return use ? [[column.index, use] as const] : [];
  });

  return (
    <Section
      title="Columns"
      text="Say what each one holds. A property's variable name and type can't be changed after the import."
      tools={
        suggested.length > 0 && (
          <Button
            variant="light"
            leftSection={<WandSparkles size={16} />}
            onClick={() => onChange(Object.fromEntries(suggested))}
          >
            Use {formatCount(suggested.length, "suggested type")}
          </Button>
        )
      }
    >
      <FileQuestions checked={checked} edits={edits} onChange={onChange} />
      {isLong && (
        <Group gap="xs">
          <TextInput
            type="search"
            aria-label="Find a column"
            placeholder="Find a column"
            flex="1 1 10rem"
            maw={360}
            value={view.search}
            onChange={(event) => setView({ ...view, search: event.currentTarget.value, page: 1 })}
          />
          <NativeSelect
            aria-label="Show"
            data={Object.entries(FILTERS).map(([value, test]) => ({
              value,
              label: `${value} (${columns.filter(test).length})`,
            }))}
            value={view.filter}
            onChange={(event) =>
              setView({ ...view, filter: event.currentTarget.value as Filter, page: 1 })
            }
          />
        </Group>
      )}
      {found.length === 0 ? (
        <NoRows>No column matches.</NoRows>
      ) : (
        <Paper style={{ overflow: "hidden" }}>
          {found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((column) => (
            <ColumnRow
              key={column.index}
              column={column}
              columns={columns}
              audience={audience}
              edits={edits}
              onChange={onChange}
            />
          ))}
        </Paper>
      )}
      {found.length > PAGE_SIZE && (
        <Pager
          noun="column"
          list={{ totalCount: found.length, pageInfo: { size: PAGE_SIZE, number: page } }}
          onChange={(number) => setView({ ...view, page: Number(number) })}
        />
      )}
    </Section>
  );
}

/** The questions that are about no single column. */
function FileQuestions({
  checked: { columns, questions },
  edits,
  onChange,
}: Omit<Props, "audience">): ReactNode {
  const general = questions.filter((text) => !columns.some(({ question }) => question === text));
  // The server asks for the identifier last.
  const which = columns.some(({ role }) => role === "IDENTIFIER") ? undefined : general.pop();
  const chosen = columns.find(({ index }) => edits[index]?.role === "IDENTIFIER");
  return (
    <>
      {general.map((text) => (
        <Alert key={text} color="yellow">
          {text}
        </Alert>
      ))}
      {which && (
        <Alert color={chosen ? "gray" : "yellow"}>
          <NativeSelect
            label={which}
            maw={420}
            data={[
              { value: "", label: "Choose a column", disabled: true },
              ...columns.map((column) => ({
                value: String(column.index),
                label: [nameOf(column), ...column.samples.slice(0, 1)].join(": "),
              })),
            ]}
            value={chosen?.index ?? ""}
            onChange={(event) =>
              onChange({ [Number(event.currentTarget.value)]: { ...SKIPPED, role: "IDENTIFIER" } })
            }
          />
        </Alert>
      )}
    </>
  );
}
