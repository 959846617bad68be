import { Image, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { isJsonObject } from "../../../survey/json";
import { isFile, isPicture, summarize } from "../answers";
import { FileValue, useUploadAt } from "../files/FileValue";

/** An answer of any shape. Whatever a respondent wrote is shown as text. */
export function AnswerValue({ value }: { value: unknown }): ReactNode {
  // A signature is its bare address.
  const signature = useUploadAt(value);
  if (value == null)
    return (
      <Text c="dimmed" fs="italic">
        No answer
      </Text>
    );
  if (isPicture(value)) return <Image src={value} alt="The respondent's picture" maw={280} />;
  if (isFile(value)) return <FileValue file={value} />;
  if (signature) return <FileValue file={signature} />;
  if (Array.isArray(value)) {
    return (
      <Stack gap="xs">
        {value.map((item: unknown, index) => (
          <AnswerValue key={index} value={item} />
        ))}
      </Stack>
    );
  }
  if (isJsonObject(value)) {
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
