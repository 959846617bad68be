import { Button, Code, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { client } from "../../page";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { NEW_PASSWORD, REQUIRED } from "../../ui/fields";
import { useAction } from "../../ui/useAction";
import { useLinkToken } from "./useLinkToken";
import { Welcome } from "./Welcome";

export function SetupPage(): ReactNode {
  const setupToken = useLinkToken();
  return setupToken ? (
    <Welcome title="Create your account">
      <SetupForm setupToken={setupToken} />
    </Welcome>
  ) : (
    <Welcome title="Almost there">
      <Text>
        To create the first account, open the setup link that <Code>formgate serve</Code> printed
        when it started.
      </Text>
    </Welcome>
  );
}

function SetupForm({ setupToken }: { setupToken: string }): ReactNode {
  const fields = useForm({ initialValues: { name: "", email: "", password: "", tenantName: "" } });
  const setUp = useAction(() => {
    const { tenantName, ...account } = fields.getValues();
    return client.session.completeSetup({
      ...account,
      setupToken,
      tenantName: tenantName.trim() || null,
    });
  }, fields);
  return (
    <form onSubmit={fields.onSubmit(setUp.run)}>
      <Stack>
        <Text c="dimmed">You will be the administrator of this installation.</Text>
        <TextInput
          label="Your name"
          autoComplete="name"
          autoFocus
          {...REQUIRED}
          {...fields.getInputProps("name")}
        />
        <TextInput
          label="Email"
          type="email"
          autoComplete="username"
          {...REQUIRED}
          {...fields.getInputProps("email")}
        />
        <PasswordInput label="Password" {...NEW_PASSWORD} {...fields.getInputProps("password")} />
        <TextInput
          label="Organization"
          description="Optional"
          autoComplete="organization"
          {...fields.getInputProps("tenantName")}
        />
        <ErrorAlert error={setUp.error} />
        <Button type="submit" loading={setUp.isPending}>
          Create account
        </Button>
      </Stack>
    </form>
  );
}
