import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { ErrorAlert } from "./ErrorAlert";
import type { Action } from "./useAction";
import { useReturnFocus } from "./useReturnFocus";

interface Props {
  title: string;
  submitLabel: string;
  action: Action<[]>;
  isDestructive?: boolean;
  size?: string;
  onClose: () => void;
  children: ReactNode;
}

/** Open while it is mounted, so its fields start afresh each time. */
export function FormDialog(props: Props): ReactNode {
  const { title, size, action, onClose } = props;
  useReturnFocus();
  return (
    <Modal opened title={title} size={size} closeOnClickOutside={false} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.run();
        }}
      >
        <Stack style={{ overflowWrap: "anywhere" }}>
          {props.children}
          <ErrorAlert error={action.error} />
          {/* In a long dialog the buttons stay in sight. */}
          <Group justify="flex-end" pos="sticky" bottom={0} py="sm" my="-sm" bg="var(--fg-surface)">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={props.isDestructive ? "red" : undefined}
              loading={action.isPending}
            >
              {props.submitLabel}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
