import { Button, Code } from "@mantine/core";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { SecretDialog } from "../../ui/SecretDialog";
import { useCan, useUser } from "../sessions/viewer";
import { KeyDialog } from "./KeyDialog";

/** A key belongs to a member, so a visiting platform admin can make none. */
export function useMayCreateKeys(): boolean {
  const can = useCan();
  return !useUser().isAssuming && can("tenant.keys.create");
}

export function NewKey(): ReactNode {
  const mayCreate = useMayCreateKeys();
  const [isOpen, setOpen] = useState(false);
  const [secret, setSecret] = useState<string>();
  const close = (made?: string): void => {
    setOpen(false);
    setSecret(made);
  };
  return (
    <>
      {mayCreate && (
        <Button leftSection={<Plus size={16} />} onClick={() => setOpen(true)}>
          New key
        </Button>
      )}
      {isOpen && <KeyDialog onClose={close} />}
      {secret && (
        <SecretDialog
          title="Copy the API key"
          label="API key"
          secret={secret}
          onDone={() => setSecret(undefined)}
        >
          Send it in the header <Code>Authorization: Bearer …</Code>
        </SecretDialog>
      )}
    </>
  );
}
