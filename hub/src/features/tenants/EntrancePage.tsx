import { check, PublicTenantDocument, RegisterDocument, type PublicTenant } from "@formgate/client";
import { SegmentedControl, Stack, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { request, useLoad } from "../../app/api";
import { Loaded } from "../../ui/Loaded";
import { MailLinkForm } from "../sessions/MailLinkForm";
import { SignedInNotice } from "../sessions/SignedInNotice";
import { SignInForm } from "../sessions/SignInForm";
import { Welcome } from "../sessions/Welcome";

/** A workspace's own page for signing in and registering. */
export function EntrancePage(): ReactNode {
  const { code = "" } = useParams();
  return (
    <Loaded load={useLoad(PublicTenantDocument, { code })}>
      {({ publicTenant }) =>
        publicTenant ? (
          <Entrance tenant={publicTenant} />
        ) : (
          <Welcome title="No such workspace">
            <Text>The link may be incomplete. Check it with whoever gave it to you.</Text>
          </Welcome>
        )
      }
    </Loaded>
  );
}

function Entrance({ tenant }: { tenant: PublicTenant }): ReactNode {
  const navigate = useNavigate();
  const [choice, choose] = useState("signIn");
  const register = async (email: string): Promise<void> =>
    check(
      (await request(RegisterDocument, { input: { tenantCode: tenant.code, email } })).register,
    );
  return (
    <Welcome title={tenant.name}>
      <Stack>
        <SignedInNotice />
        {tenant.allowsRegistration && (
          <SegmentedControl
            data={[
              { value: "signIn", label: "I have an account" },
              { value: "register", label: "Register" },
            ]}
            value={choice}
            onChange={choose}
          />
        )}
        {choice === "register" ? (
          <MailLinkForm
            intro="You get a link with which to choose your name and password."
            send={register}
            describeSent={(email) => `A link is on its way to ${email}. It works for 24 hours.`}
          />
        ) : (
          <SignInForm onSignedIn={() => void navigate("/")} />
        )}
      </Stack>
    </Welcome>
  );
}
