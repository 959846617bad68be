import { Button, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { client } from "../../page";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";

export function SignInForm({ email = "" }: { email?: string }): ReactNode {
  const fields = useForm({ initialValues: { email, password: "" } });
  const signIn = useAction(() => client.session.signIn(fields.getValues()));
  return (
    <form onSubmit={fields.onSubmit(signIn.run)}>
      <Stack>
        <TextInput
          label="Email"
          type="email"
          autoComplete="username"
          required
          withAsterisk={false}
          autoFocus
          {...fields.getInputProps("email")}
        />
        <PasswordInput
          label="Password"
          autoComplete="current-password"
          required
          withAsterisk={false}
          {...fields.getInputProps("password")}
        />
        <ErrorAlert error={signIn.error} />
        <Button type="submit" loading={signIn.isPending}>
          Sign in
        </Button>
      </Stack>
    </form>
  );
}
