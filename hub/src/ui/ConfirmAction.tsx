import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { ConfirmDialog } from "./ConfirmDialog";
import { ErrorAlert } from "./ErrorAlert";
import { useAction } from "./useAction";
import { useReturnFocus } from "./useReturnFocus";

export interface Confirmation {
  title: string;
  confirmLabel: string;
  cancelLabel?: string;
  isSafe?: boolean;
  /** What will follow from it. */
  text: string;
  /** Shown below the text. */
  details?: ReactNode;
  perform: () => Promise<unknown>;
}

/** Asks while it is mounted, and stays open to show a failure. */
export function ConfirmAction({
  text,
  details,
  perform,
  onClose,
  ...words
}: Confirmation & { onClose: () => void }): ReactNode {
  useReturnFocus();
  const action = useAction(() => perform().then(onClose));
  return (
    <ConfirmDialog
      opened
      {...words}
      isPending={action.isPending}
      onConfirm={action.run}
      onCancel={onClose}
    >
      <Text style={{ overflowWrap: "anywhere" }}>{text}</Text>
      {details}
      <ErrorAlert error={action.error} />
    </ConfirmDialog>
  );
}
