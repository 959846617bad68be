import { Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import type { ReactNode } from "react";
import { NavigationType, useBlocker } from "react-router";
import { ConfirmDialog } from "./ConfirmDialog";

/** Navigation state that passes the guard, for moving on right after a save. */
export const SAVED = "saved";

/** Asks before unsaved work is left behind, within the Hub or by closing the page. */
export function UnsavedGuard({ when }: { when: boolean }): ReactNode {
  const blocker = useBlocker(
    ({ currentLocation: from, nextLocation: to, historyAction }) =>
      when &&
      from.pathname !== to.pathname &&
      !(to.state === SAVED && historyAction === NavigationType.Replace),
  );
  useWindowEvent("beforeunload", (event) => {
    if (when) event.preventDefault();
  });
  return (
    <ConfirmDialog
      opened={blocker.state === "blocked"}
      title="Leave without saving?"
      confirmLabel="Discard changes"
      onConfirm={() => blocker.proceed?.()}
      onCancel={() => blocker.reset?.()}
    >
      <Text>Your changes on this page have not been saved.</Text>
    </ConfirmDialog>
  );
}
