import type { SubmissionFieldsFragment } from "@formgate/client";
import { Anchor, Paper, Table, Text } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import type { JsonObject } from "../../survey/json";
import { createSurvey } from "../../survey/model";
import { formatTime } from "../../ui/format";
import rows from "../../ui/rows.module.css";
import { displayValue, questionsOf, summarize } from "./answers";
import { PhaseBadge } from "./PhaseBadge";

// The first questions are the columns; each appears from the screen width that has room for it.
const COLUMNS_FROM = ["xs", "sm", "md", "lg"];

interface Props {
  definition: JsonObject;
  submissions: SubmissionFieldsFragment[];
}

export function SubmissionsTable({ definition, submissions }: Props): ReactNode {
  const [params] = useSearchParams();
  const survey = useMemo(() => createSurvey(definition), [definition]);
  const questions = useMemo(() => questionsOf(survey).slice(0, COLUMNS_FROM.length), [survey]);
  const lines = useMemo(
    () =>
      submissions.map((submission) => ({
        submission,
        cells: questions.map((question) =>
          summarize(displayValue(survey, question, submission.answers as JsonObject)),
        ),
      })),
    [survey, questions, submissions],
  );
  const linkTo = (id: string): string =>
    `?${new URLSearchParams({ ...Object.fromEntries(params), response: id })}`;

  return (
    <Paper style={{ overflow: "hidden" }}>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th w={{ xs: 200 }}>Opened</Table.Th>
            <Table.Th w={124}>Status</Table.Th>
            {questions.map(({ name, title }, column) => (
              <Table.Th key={name} title={title} visibleFrom={COLUMNS_FROM[column]}>
                <Text inherit truncate>
                  {title}
                </Text>
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {lines.map(({ submission: { id, createdAt, phase, isFlagged }, cells }) => (
            <Table.Tr key={id} className={rows.row}>
              <Table.Td>
                <Anchor component={Link} to={linkTo(id)} className={rows.link} inherit c="inherit">
                  {formatTime(createdAt)}
                </Anchor>
                <Text size="sm" c="dimmed" truncate hiddenFrom="xs">
                  {cells.filter(Boolean).join(" · ")}
                </Text>
              </Table.Td>
              <Table.Td>
                <PhaseBadge phase={phase} isFlagged={isFlagged} />
              </Table.Td>
              {cells.map((cell, column) => (
                <Table.Td key={column} visibleFrom={COLUMNS_FROM[column]}>
                  <Text inherit truncate>
                    {cell}
                  </Text>
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
