import { ConfirmEmailDocument, unwrap } from "@formgate/client";
import { Button, Stack, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { Link } from "react-router";
import { reloadViewer, request } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";
import { DeadLink, isDeadLink } from "../sessions/DeadLink";
import { useLinkToken } from "../sessions/useLinkToken";
import { Welcome } from "../sessions/Welcome";

/** It waits for a click, since mail scanners open links. */
export function ConfirmEmailPage(): ReactNode {
  const token = useLinkToken();
  const [email, setEmail] = useState<string>();
  const confirm = useAction(async () => {
    const { confirmEmail } = await request(ConfirmEmailDocument, { input: { token } });
    setEmail(unwrap(confirmEmail, "email"));
    await reloadViewer();
  });

  if (!token || isDeadLink(confirm.error))
    return (
      <DeadLink
        advice="You can ask for another in your account."
        to="/account"
        label="Go to your account"
      />
    );
  return email ? (
    <Welcome title="Address changed">
      <Stack>
        <Text>From now on, sign in with {email}.</Text>
        <Button component={Link} to="/account" replace>
          Go to your account
        </Button>
      </Stack>
    </Welcome>
  ) : (
    <Welcome title="Confirm your address">
      <Stack>
        <Text>The address that got this link becomes the one that you sign in with.</Text>
        <ErrorAlert error={confirm.error} />
        <Button loading={confirm.isPending} onClick={confirm.run}>
          Confirm address
        </Button>
      </Stack>
    </Welcome>
  );
}
