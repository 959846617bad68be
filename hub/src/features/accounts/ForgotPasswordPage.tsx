import { check, RequestPasswordResetDocument } from "@formgate/client";
import { Anchor, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";
import { request } from "../../app/api";
import { MailLinkForm } from "../sessions/MailLinkForm";
import { useSession } from "../sessions/viewer";
import { Welcome } from "../sessions/Welcome";

async function send(email: string): Promise<void> {
  check((await request(RequestPasswordResetDocument, { input: { email } })).requestPasswordReset);
}

export function ForgotPasswordPage(): ReactNode {
  const typed: unknown = useLocation().state;
  const user = useSession()?.user;
  return (
    <Welcome title="Reset your password">
      <Stack>
        <MailLinkForm
          email={typeof typed === "string" ? typed : user?.email}
          intro="You get a link with which to choose a new one."
          send={send}
          describeSent={(email) =>
            `If ${email} has an account with a password, a link is on its way.`
          }
        />
        <Anchor component={Link} to="/" size="sm" mx="auto">
          {user ? `Back to ${user.tenant.name}` : "Back to sign-in"}
        </Anchor>
      </Stack>
    </Welcome>
  );
}
