import { Alert, Stack, Title } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import type { PageModel } from "survey-core";
import type { JsonObject } from "../../../survey/json";
import { AnswerList } from "./AnswerList";
import { describeProblem, readAsShown, readEverything } from "./reading";
import type { FullResponse } from "./response";
import { SetAside } from "./SetAside";
import { useReader } from "./useReader";

/** All of a response's pages, one after the other. */
export function Answers({ response }: { response: FullResponse }): ReactNode {
  const answers = response.answers as JsonObject;
  const reader = useReader(response, answers);
  const read = response.personalization ? readAsShown : readEverything;
  const entries = useMemo(() => read(reader, answers), [read, reader, answers]);
  const pages = [
    ...new Set(entries.map(({ question }) => question?.page as PageModel | undefined)),
  ];
  const hasSetAside = Object.keys(response.setAsideAnswers as JsonObject).length > 0;

  return (
    <Stack gap="lg" style={{ overflowWrap: "anywhere" }}>
      {response.problems.length > 0 && (
        <Alert color="red" title="Accepted, although it breaks the form's rules">
          {response.problems.map(({ path, message }, index) => (
            <div key={index}>{describeProblem(reader, answers, path, message)}</div>
          ))}
        </Alert>
      )}
      {pages.map((page, index) => (
        <Stack key={index} gap="sm">
          {(pages.length > 1 || !page) && (
            <Title order={3} c="dimmed" style={{ breakAfter: "avoid" }}>
              {page ? page.processedTitle || `Page ${index + 1}` : "Also stored"}
            </Title>
          )}
          <AnswerList answers={entries.filter((entry) => entry.question?.page === page)} />
        </Stack>
      ))}
      {hasSetAside && <SetAside response={response} />}
    </Stack>
  );
}
