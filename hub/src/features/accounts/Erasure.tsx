import { check, EraseAccountDocument } from "@formgate/client";
import { Button, PasswordInput, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import { client } from "../../page";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { Panel } from "../../ui/Section";
import { useAction } from "../../ui/useAction";
import { signOutErased } from "../sessions/signOut";
import { SsoButton } from "../sessions/SingleSignOn";
import { useUser } from "../sessions/viewer";

export function Erasure(): ReactNode {
  const [isAsking, { open, close }] = useDisclosure();
  return (
    <Panel
      title="Erase"
      text="Deletes your account and your API keys, and takes your address out of the logs. Your forms stay with the workspace."
    >
      <Button color="red" variant="light" mr="auto" onClick={open}>
        Erase my account
      </Button>
      {isAsking && <Confirmation onClose={close} />}
    </Panel>
  );
}

function Confirmation({ onClose }: { onClose: () => void }): ReactNode {
  const { id, email, hasPassword } = useUser();
  const fields = useForm({ initialValues: { password: "" } });
  const erase = useAction(async () => {
    const input = hasPassword ? fields.getValues() : {};
    // Not through urql, which would reload the screen for an account that is gone.
    check((await client.request(EraseAccountDocument, { input })).eraseAccount);
    await signOutErased(id);
  }, fields);
  return (
    <FormDialog
      title="Erase your account?"
      submitLabel="Erase account"
      isDestructive
      action={erase}
      onClose={onClose}
    >
      <Text>The account of {email} will be deleted. This cannot be undone.</Text>
      {hasPassword ? (
        <PasswordInput
          label="Your password"
          autoComplete="current-password"
          data-autofocus
          {...REQUIRED}
          {...fields.getInputProps("password")}
        />
      ) : (
        <>
          <Text size="sm" c="dimmed">
            You must have signed in within the last 10 minutes. If you haven't, do that first.
          </Text>
          <SsoButton next="/account" />
        </>
      )}
    </FormDialog>
  );
}
