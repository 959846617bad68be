import { SubmissionDocument, type AnswerProblem, type SubmissionQuery } from "@formgate/client";
import { Alert, Divider, Group, Stack, Text } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import { useLoad } from "../../app/api";
import type { JsonObject } from "../../survey/json";
import { createSurvey } from "../../survey/model";
import { questionAt } from "../../survey/places";
import { formatTime } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { readEverything } from "./answers";
import { AnswerValue } from "./AnswerValue";
import { StatusBadges } from "./StatusBadges";

export function SubmissionDetail({ formId, id }: { formId: string; id: string }): ReactNode {
  return (
    <Loaded load={useLoad(SubmissionDocument, { id })}>
      {({ submission }) =>
        submission?.form.id === formId ? (
          <Answers submission={submission} />
        ) : (
          <Text>This response does not exist.</Text>
        )
      }
    </Loaded>
  );
}

function Answers({
  submission,
}: {
  submission: NonNullable<SubmissionQuery["submission"]>;
}): ReactNode {
  const { id, version, answers, createdAt, startedAt, completedAt } = submission;
  const entries = useMemo(
    () => readEverything(createSurvey(version.definition as JsonObject), answers as JsonObject),
    [version.definition, answers],
  );
  const problems = useMemo(
    () => describeProblems(version.definition as JsonObject, answers, submission.problems),
    [version.definition, answers, submission.problems],
  );
  const clocks = Object.entries({ Opened: createdAt, Started: startedAt, Completed: completedAt });

  return (
    <>
      <Group gap="xs">
        <StatusBadges submission={submission} />
        <Text size="sm" c="dimmed">
          Version {version.number} · ID {id}
        </Text>
      </Group>
      <Group gap="lg" style={{ rowGap: 8 }}>
        {clocks.map(
          ([label, time]) =>
            time && (
              <div key={label}>
                <Text size="xs" c="dimmed">
                  {label}
                </Text>
                <Text size="sm">{formatTime(time)}</Text>
              </div>
            ),
        )}
      </Group>
      {problems.length > 0 && (
        <Alert color="red" title="Accepted, although it breaks the form's rules">
          {problems.map((problem, index) => (
            <div key={index}>{problem}</div>
          ))}
        </Alert>
      )}
      <Divider />
      <Stack component="dl" m={0} style={{ overflowWrap: "anywhere" }}>
        {entries.map(({ name, title, value }) => (
          <div key={name} style={{ breakInside: "avoid" }}>
            <Text component="dt" size="sm" fw={600}>
              {title}
            </Text>
            <Text component="dd">
              <AnswerValue value={value} />
            </Text>
          </div>
        ))}
      </Stack>
    </>
  );
}

function describeProblems(
  definition: JsonObject,
  answers: unknown,
  problems: AnswerProblem[],
): string[] {
  if (problems.length === 0) return [];
  const survey = createSurvey(definition);
  return problems.map(({ path: [key, ...inside], message }) => {
    const title = key && (questionAt(survey, [key])?.title ?? key);
    // Rows count from 0 in a path.
    const isList = Array.isArray((answers as JsonObject)[key ?? ""]);
    const steps = inside.map((step, at) => (isList && at === 0 ? `row ${Number(step) + 1}` : step));
    return title ? `${[title, ...steps].join(", ")}: ${message}` : message;
  });
}
