import { Button, PasswordInput, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { client } from "../../page";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { NEW_PASSWORD } from "../../ui/fields";
import { useAction } from "../../ui/useAction";
import { DeadLink, isDeadLink } from "../sessions/DeadLink";
import { SignedInNotice } from "../sessions/SignedInNotice";
import { useLinkToken } from "../sessions/useLinkToken";
import { Welcome } from "../sessions/Welcome";

export function ResetPasswordPage(): ReactNode {
  const token = useLinkToken();
  const navigate = useNavigate();
  const fields = useForm({ initialValues: { password: "" } });
  const reset = useAction(async () => {
    await client.session.resetPassword({ token, ...fields.getValues() });
    await navigate("/", { replace: true });
  }, fields);

  if (!token || isDeadLink(reset.error))
    return (
      <DeadLink advice="You can ask for another." to="/forgot-password" label="Get a new link" />
    );
  return (
    <Welcome title="Choose a new password">
      <form onSubmit={fields.onSubmit(reset.run)}>
        <Stack>
          <SignedInNotice />
          <Text c="dimmed">You will be signed in here, and signed out everywhere else.</Text>
          <PasswordInput
            label="New password"
            autoFocus
            {...NEW_PASSWORD}
            {...fields.getInputProps("password")}
          />
          <ErrorAlert error={reset.error} />
          <Button type="submit" loading={reset.isPending}>
            Set password
          </Button>
        </Stack>
      </form>
    </Welcome>
  );
}
