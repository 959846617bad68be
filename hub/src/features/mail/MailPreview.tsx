import { MailPreviewDocument, type MailKind } from "@formgate/client";
import { Input, Paper, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import type { Words } from "./TemplateEditor";

export function MailPreview({ kind, ...words }: Words & { kind: MailKind }): ReactNode {
  const [subject] = useDebouncedValue(words.subject, 300);
  const [body] = useDebouncedValue(words.body, 300);
  const { data, error } = useLoad(MailPreviewDocument, { kind, subject, body });
  return (
    <section aria-label="Preview">
      <Input.Label labelElement="div">Preview, with examples</Input.Label>
      <Stack gap="xs">
        <Paper
          p="md"
          mih={120}
          bg="gray.0"
          opacity={error ? 0.45 : 1}
          style={{ overflowWrap: "anywhere" }}
        >
          <Text fw={600} mb="xs">
            {data?.mailPreview.subject}
          </Text>
          <Text size="sm" style={{ whiteSpace: "pre-wrap" }}>
            {data?.mailPreview.text}
          </Text>
        </Paper>
        <ErrorAlert error={error} />
      </Stack>
    </section>
  );
}
