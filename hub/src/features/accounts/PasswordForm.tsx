import { ChangePasswordDocument, check } from "@formgate/client";
import { Button, PasswordInput, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { useMutate } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { NEW_PASSWORD, REQUIRED } from "../../ui/fields";
import { Panel } from "../../ui/Section";
import { useAction } from "../../ui/useAction";

export function PasswordForm(): ReactNode {
  const mutate = useMutate();
  const fields = useForm({ initialValues: { currentPassword: "", newPassword: "" } });
  const change = useAction(async () => {
    check((await mutate(ChangePasswordDocument, { input: fields.getValues() })).changePassword);
    fields.reset();
    notifications.show({ message: "Password changed" });
  }, fields);
  return (
    <Panel title="Password" text="Changing it signs out your other devices.">
      <form onSubmit={fields.onSubmit(change.run)}>
        <Stack gap="sm">
          <PasswordInput
            label="Current password"
            autoComplete="current-password"
            {...REQUIRED}
            {...fields.getInputProps("currentPassword")}
          />
          <PasswordInput
            label="New password"
            {...NEW_PASSWORD}
            {...fields.getInputProps("newPassword")}
          />
          <ErrorAlert error={change.error} />
          <Button type="submit" variant="default" mr="auto" loading={change.isPending}>
            Change password
          </Button>
        </Stack>
      </form>
    </Panel>
  );
}
