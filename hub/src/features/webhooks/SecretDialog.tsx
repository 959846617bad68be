import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyField } from "../../ui/CopyField";

/** Only its button closes it, since a stray click would lose the secret. */
export function SecretDialog({
  secret,
  onDone,
}: {
  secret: string;
  onDone: () => void;
}): ReactNode {
  return (
    <Modal
      opened
      title="Copy the signing secret"
      size={560}
      withCloseButton={false}
      onClose={() => undefined}
    >
      <Stack>
        <Text size="sm">
          It is shown only this once. Your server checks each request with it, through any Standard
          Webhooks library.
        </Text>
        <CopyField label="Signing secret" value={secret} />
        <Group justify="flex-end">
          <Button onClick={onDone}>I have stored it</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
