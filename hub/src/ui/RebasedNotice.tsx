import { Alert } from "@mantine/core";
import type { ReactNode } from "react";

/** Explains a `rebase`. Its children say what the other person saved. */
export function RebasedNotice({ children }: { children: ReactNode }): ReactNode {
  return (
    <Alert color="yellow" title="Not saved: someone changed this meanwhile">
      {children} The fields now show that, with your changes on top. Check them and save again.
    </Alert>
  );
}
