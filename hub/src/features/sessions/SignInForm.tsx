import { Anchor, Button, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { client } from "../../page";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { REQUIRED } from "../../ui/fields";
import { useAction } from "../../ui/useAction";
import { SsoButton } from "./SingleSignOn";

interface Props {
  email?: string;
  /** Where single sign-on comes back to. */
  next?: string;
  /** The page may hold unsaved work, so whatever leads away opens in a new tab. */
  keepsPage?: boolean;
  onSignedIn?: () => void;
}

export function SignInForm({ email = "", next = "/", keepsPage, onSignedIn }: Props): ReactNode {
  const fields = useForm({ initialValues: { email, password: "" } });
  const signIn = useAction(() => client.session.signIn(fields.getValues()).then(onSignedIn));
  const target = keepsPage ? "_blank" : undefined;
  return (
    <form onSubmit={fields.onSubmit(signIn.run)}>
      <Stack>
        <TextInput
          label="Email"
          type="email"
          autoComplete="username"
          autoFocus
          {...REQUIRED}
          {...fields.getInputProps("email")}
        />
        <PasswordInput
          label="Password"
          autoComplete="current-password"
          {...REQUIRED}
          {...fields.getInputProps("password")}
        />
        <ErrorAlert error={signIn.error} />
        <Button type="submit" loading={signIn.isPending}>
          Sign in
        </Button>
        <SsoButton next={next} target={target} />
        <Anchor
          component={Link}
          to="/forgot-password"
          state={fields.values.email}
          target={target}
          size="sm"
          mx="auto"
        >
          Forgot password?
        </Anchor>
      </Stack>
    </form>
  );
}
