import type { ReactNode } from "react";
import { SecretDialog as Dialog } from "../../ui/SecretDialog";

export function SecretDialog(props: { secret: string; onDone: () => void }): ReactNode {
  return (
    <Dialog title="Copy the signing secret" label="Signing secret" {...props}>
      Your server checks each request with it, through any Standard Webhooks library.
    </Dialog>
  );
}
