import { Stack, Text, Title } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import type { JsonObject } from "../../../survey/json";
import { AnswerList } from "./AnswerList";
import { readSetAside } from "./reading";
import type { FullResponse } from "./response";
import { useReader } from "./useReader";

/** What was sent, and checking dropped or changed. */
export function SetAside({ response }: { response: FullResponse }): ReactNode {
  const [answers, setAside] = [response.answers, response.setAsideAnswers] as [
    JsonObject,
    JsonObject,
  ];
  const reader = useReader(response, setAside);
  const entries = useMemo(
    () => readSetAside(reader, answers, setAside),
    [reader, answers, setAside],
  );
  return (
    <Stack component="section" aria-label="Set aside" gap="sm">
      <div style={{ breakAfter: "avoid" }}>
        <Title order={3} c="dimmed">
          Set aside
        </Title>
        <Text size="sm" c="dimmed">
          These were sent, but the form's rules hide them or work them out differently. They aren't
          counted, and are exported only on request.
        </Text>
      </div>
      <AnswerList answers={entries} />
    </Stack>
  );
}
