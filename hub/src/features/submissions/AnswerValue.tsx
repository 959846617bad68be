import { Anchor, Image, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { isJsonObject } from "../../survey/json";
import { isFileUrl } from "../../survey/sanitize";
import { isFile, isPicture, summarize } from "./answers";

/** An answer of any shape. Whatever a respondent wrote is shown as text. */
export function AnswerValue({ value }: { value: unknown }): ReactNode {
  if (value == null)
    return (
      <Text c="dimmed" fs="italic">
        No answer
      </Text>
    );
  if (isPicture(value)) return <Image src={value} alt="The respondent's picture" maw={280} />;
  if (isFile(value) && isFileUrl(value.content)) {
    return (
      <Anchor href={value.content} download={value.name} target="_blank" rel="noreferrer">
        {value.name}
      </Anchor>
    );
  }
  if (Array.isArray(value)) {
    return (
      <Stack gap="xs">
        {value.map((item: unknown, index) => (
          <AnswerValue key={index} value={item} />
        ))}
      </Stack>
    );
  }
  if (isJsonObject(value) && !isFile(value)) {
    return (
      <Stack gap={6} pl="sm" mt={4} style={{ borderLeft: "2px solid var(--fg-line)" }}>
        {Object.entries(value).map(([label, part]) => (
          <div key={label}>
            <Text size="xs" c="dimmed">
              {label}
            </Text>
            <AnswerValue value={part} />
          </div>
        ))}
      </Stack>
    );
  }
  return <Text style={{ whiteSpace: "pre-wrap" }}>{summarize(value)}</Text>;
}
