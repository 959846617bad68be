import { Alert, Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useSession } from "./viewer";

/** For a screen that begins a session, in a browser that has one. */
export function SignedInNotice(): ReactNode {
  const user = useSession()?.user;
  if (!user) return null;
  return (
    <Alert color="yellow" role="note" style={{ overflowWrap: "anywhere" }}>
      This browser is signed in as {user.email}. Going on here replaces that, in every tab.{" "}
      <Anchor component={Link} to="/" inherit underline="always">
        Stay in {user.tenant.name}
      </Anchor>
    </Alert>
  );
}
