import {
  ResetMailTemplateDocument,
  SetMailTemplateDocument,
  unwrap,
  type MailTemplateFieldsFragment,
} from "@formgate/client";
import { Button, Group, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useRef, useState, type ReactNode } from "react";
import { useMutate } from "../../app/api";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";

export type Words = Record<"subject" | "body", string>;

interface Props {
  template: MailTemplateFieldsFragment;
  words: Words;
  isUnsaved: boolean;
  readOnly: boolean;
  onChange: (words: Words) => void;
}

export function TemplateEditor({
  template,
  words,
  isUnsaved,
  readOnly,
  onChange,
}: Props): ReactNode {
  const { kind } = template;
  const mutate = useMutate();
  const [errors, setErrors] = useState<Partial<Words>>({});
  const [isAsking, { open, close }] = useDisclosure();
  const subjectInput = useRef<HTMLInputElement>(null);
  const bodyInput = useRef<HTMLTextAreaElement>(null);
  const [focused, setFocused] = useState<keyof Words>("body");

  const change = ({ subject, body }: Words): void => {
    setErrors({});
    onChange({ subject, body });
  };
  const insert = (placeholder: string): void => {
    const input = (focused === "body" ? bodyInput : subjectInput).current;
    if (!input) return;
    input.setRangeText(placeholder, input.selectionStart ?? 0, input.selectionEnd ?? 0, "end");
    input.focus();
    change({ ...words, [focused]: input.value });
  };
  const save = useAction(
    async () => {
      const { setMailTemplate } = await mutate(SetMailTemplateDocument, {
        input: { kind, ...words },
      });
      change(unwrap(setMailTemplate, "template"));
      notifications.show({ message: "Template saved" });
    },
    { getValues: () => words, setErrors },
  );
  const reset = useAction(async () => {
    const { resetMailTemplate } = await mutate(ResetMailTemplateDocument, { input: { kind } });
    change(unwrap(resetMailTemplate, "template"));
    close();
  });

  return (
    <Stack gap="sm">
      <TextInput
        ref={subjectInput}
        label="Subject"
        readOnly={readOnly}
        value={words.subject}
        error={errors.subject}
        onFocus={() => setFocused("subject")}
        onChange={(event) => change({ ...words, subject: event.currentTarget.value })}
      />
      <Textarea
        ref={bodyInput}
        label="Body"
        readOnly={readOnly}
        description={
          template.endsWithLink && "The server adds the person's link after your last line."
        }
        autosize
        minRows={6}
        maxRows={20}
        value={words.body}
        error={errors.body}
        onFocus={() => setFocused("body")}
        onChange={(event) => change({ ...words, body: event.currentTarget.value })}
      />
      <Stack gap={4}>
        <Text size="sm" c="dimmed">
          Plain text.{!readOnly && " Click a placeholder to put it at the cursor."}
        </Text>
        {template.placeholders.map(({ name, description }) => (
          <Group key={name} gap="xs" wrap="nowrap" align="baseline">
            <Button
              size="compact-xs"
              variant="light"
              ff="monospace"
              flex="none"
              disabled={readOnly}
              onClick={() => insert(`{{${name}}}`)}
            >
              {`{{${name}}}`}
            </Button>
            <Text size="sm" c="dimmed">
              {description}
            </Text>
          </Group>
        ))}
      </Stack>
      <ErrorAlert error={save.error} />
      {!readOnly && (
        <Group gap="xs">
          <Button disabled={!isUnsaved} loading={save.isPending} onClick={save.run}>
            Save template
          </Button>
          <Button variant="default" disabled={template.isDefault && !isUnsaved} onClick={open}>
            Reset
          </Button>
        </Group>
      )}
      <ConfirmDialog
        opened={isAsking}
        title="Reset this template?"
        confirmLabel="Reset template"
        isPending={reset.isPending}
        onConfirm={reset.run}
        onCancel={close}
      >
        <Text>Your words for “{template.name}” are replaced by Formgate's own.</Text>
        <ErrorAlert error={reset.error} />
      </ConfirmDialog>
    </Stack>
  );
}
