import { CrosstabDocument } from "@formgate/client";
import { SimpleGrid, Text } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import { useLoad } from "../../app/api";
import { Card } from "../../ui/Card";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { formatCount } from "../../ui/format";
import { Loading } from "../../ui/Loaded";
import { useUrlState } from "../../ui/useUrlState";
import { QuestionSelect } from "../filters/QuestionSelect";
import type { Exploration } from "../submissions/Explorer";
import { useReloadOn } from "../submissions/useChanges";
import { labelled } from "./labels";
import { REST_MS } from "./rest";
import { ShareTable } from "./ShareTable";

export function Crosstab(exploration: Exploration): ReactNode {
  const [{ down, across }, choose] = useUrlState({ down: "", across: "" });
  const questions = useMemo(
    () =>
      [...exploration.questions.values()].filter(({ kind }) =>
        ["CHOICE", "CHOICES", "OTHER"].includes(kind),
      ),
    [exploration.questions],
  );
  if (questions.length < 2) return null;
  const clearing = { clearable: true, clearButtonProps: { "aria-label": "Clear" } };
  return (
    <Card title="Compare two questions">
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <QuestionSelect
          label="In rows"
          {...clearing}
          questions={questions}
          value={down}
          onChange={(name) => choose({ down: name })}
        />
        <QuestionSelect
          label="In columns"
          {...clearing}
          questions={questions}
          value={across}
          onChange={(name) => choose({ across: name })}
        />
      </SimpleGrid>
      {down && across && (
        <Counts
          key={JSON.stringify([down, across])}
          {...exploration}
          rows={down}
          columns={across}
        />
      )}
    </Card>
  );
}

function Counts({
  form,
  selection,
  changes,
  rows,
  columns,
}: Exploration & { rows: string; columns: string }): ReactNode {
  const load = useLoad(CrosstabDocument, { formId: form.id, rows, columns, ...selection });
  useReloadOn(changes, load, REST_MS);
  if (load.error) return <ErrorAlert error={load.error} onRetry={load.reload} />;
  if (!load.data) return <Loading />;
  const { crosstab } = load.data;
  if (crosstab.responseCount === 0) return <Text size="sm">No response answers both.</Text>;
  return (
    <>
      <ShareTable
        label="Crosstab"
        columns={crosstab.columns.map((choice) => labelled(choice))}
        rows={crosstab.rows.map((choice, row) => ({
          ...labelled(choice),
          total: choice.count,
          counts: crosstab.counts[row] ?? [],
        }))}
      />
      <Text size="sm" c="dimmed">
        {formatCount(crosstab.responseCount, "response")} answered both. Percentages are of each
        row.
      </Text>
    </>
  );
}
