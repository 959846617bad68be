import { OfferDocument, type OfferQuery } from "@formgate/client";
import { Button, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { useLoad } from "../../app/api";
import { client } from "../../page";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { NEW_PASSWORD, REQUIRED } from "../../ui/fields";
import { Loaded } from "../../ui/Loaded";
import { useAction } from "../../ui/useAction";
import { DeadLink } from "../sessions/DeadLink";
import { SignedInNotice } from "../sessions/SignedInNotice";
import { SsoButton } from "../sessions/SingleSignOn";
import { useLinkToken } from "../sessions/useLinkToken";
import { Welcome } from "../sessions/Welcome";

type Offer = NonNullable<OfferQuery["offer"]>;

/** Where an invitation and a registration both lead. */
export function JoinPage(): ReactNode {
  const token = useLinkToken();
  return (
    <Loaded load={useLoad(OfferDocument, { token })}>
      {({ offer }) => {
        if (offer?.hasAccount) return <HasAccount offer={offer} />;
        if (offer) return <Acceptance offer={offer} token={token} />;
        return (
          <DeadLink
            advice="If you haven't joined yet, ask for a new invitation or register again."
            to="/"
            label="Go to sign-in"
          />
        );
      }}
    </Loaded>
  );
}

function HasAccount({ offer: { email, tenant } }: { offer: Offer }): ReactNode {
  return (
    <Welcome title="You have an account">
      <Stack>
        <Text>
          {email} has an account already, and an account belongs to one workspace. If yours isn't{" "}
          {tenant.name}, join it with another address.
        </Text>
        <Button component={Link} to="/">
          Go to sign-in
        </Button>
        <Button component={Link} to="/forgot-password" state={email} variant="default">
          Reset your password
        </Button>
      </Stack>
    </Welcome>
  );
}

function Acceptance({ offer, token }: { offer: Offer; token: string }): ReactNode {
  const navigate = useNavigate();
  const fields = useForm({ initialValues: { name: "", password: "" } });
  const accept = useAction(async () => {
    await client.session.acceptInvitation({ token, ...fields.getValues() });
    await navigate("/", { replace: true });
  }, fields);
  return (
    <Welcome title={`Join ${offer.tenant.name}`}>
      <form onSubmit={fields.onSubmit(accept.run)}>
        <Stack>
          <SignedInNotice />
          {/* A field, so that password managers store it with the password. */}
          <TextInput
            label="Email"
            autoComplete="username"
            variant="filled"
            readOnly
            value={offer.email}
          />
          <TextInput
            label="Your name"
            autoComplete="name"
            autoFocus
            {...REQUIRED}
            {...fields.getInputProps("name")}
          />
          <PasswordInput label="Password" {...NEW_PASSWORD} {...fields.getInputProps("password")} />
          <ErrorAlert error={accept.error} />
          <Button type="submit" loading={accept.isPending}>
            Create account
          </Button>
          <SsoButton next="/" />
        </Stack>
      </form>
    </Welcome>
  );
}
