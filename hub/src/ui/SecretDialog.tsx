import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyField } from "./CopyField";
import { useHold } from "./unsaved";
import { useReturnFocus } from "./useReturnFocus";

interface Props {
  title: string;
  label: string;
  secret: string;
  /** What to do with it. */
  children: ReactNode;
  onDone: () => void;
}

/** Only its button closes it, since a stray click would lose the secret. */
export function SecretDialog({ title, label, secret, children, onDone }: Props): ReactNode {
  useReturnFocus();
  const release = useHold("secret");
  const finish = (): void => {
    release();
    onDone();
  };
  return (
    <Modal opened title={title} size={560} withCloseButton={false} onClose={() => undefined}>
      <Stack>
        <Text size="sm">It is shown only this once. {children}</Text>
        <CopyField label={label} value={secret} />
        <Group justify="flex-end">
          <Button onClick={finish}>I have stored it</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
