import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  opened: boolean;
  title: string;
  /** Names what will be destroyed: "Delete form", never "OK". */
  confirmLabel: string;
  cancelLabel?: string;
  /** It destroys nothing, so its button isn't red. */
  isSafe?: boolean;
  /** It may open over another dialog. */
  isOnTop?: boolean;
  isPending?: boolean;
  onConfirm: () => void;
  onCancel: () => void;
  children: ReactNode;
}

export function ConfirmDialog(props: Props): ReactNode {
  return (
    <Modal
      opened={props.opened}
      title={props.title}
      zIndex={props.isOnTop ? 250 : undefined}
      onClose={props.onCancel}
    >
      <Stack>
        {props.children}
        <Group justify="flex-end">
          <Button variant="default" data-autofocus onClick={props.onCancel}>
            {props.cancelLabel ?? "Cancel"}
          </Button>
          <Button
            color={props.isSafe ? undefined : "red"}
            loading={props.isPending}
            onClick={props.onConfirm}
          >
            {props.confirmLabel}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
