import { identityOf, type UserFieldsFragment } from "@formgate/client";
import { Alert } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useEffect, useState, type ReactNode } from "react";
import { Outlet } from "react-router";
import { Provider } from "urql";
import { createUrqlClient } from "../../app/api";
import { NavigationGuard } from "../../ui/leaving";
import { useUnsaved } from "../../ui/unsaved";
import { UserContext, useSession, useUser } from "./viewer";

function hasLost(before: string[], now: string[]): boolean {
  return before.some((permission) => !now.includes(permission));
}

/** The screens of one user in one workspace. */
export function SignedIn({ user }: { user: UserFieldsFragment }): ReactNode {
  const [shown, setShown] = useState(() => ({ user, urql: createUrqlClient() }));
  // Following a lost permission could take away the very screen that holds the work.
  const mustWait = useUnsaved() && hasLost(shown.user.permissions, user.permissions);
  if (shown.user !== user && !mustWait) {
    const hasSameAccess = shown.user.permissions.join() === user.permissions.join();
    // A new client runs the queries on screen again, whose `allowedActions` are out of date.
    setShown({ user, urql: hasSameAccess ? shown.urql : createUrqlClient() });
  }
  useEffect(() => () => notifications.clean(), []);
  return (
    <UserContext value={shown.user}>
      <Provider value={shown.urql}>
        <Outlet />
      </Provider>
      <NavigationGuard />
    </UserContext>
  );
}

/** Shows while the screen offers more than the session allows. */
export function LostAccessNotice(): ReactNode {
  const shown = useUser();
  const now = useSession()?.user;
  if (!now || identityOf(now) !== identityOf(shown)) return null;
  if (!hasLost(shown.permissions, now.permissions)) return null;
  return (
    <Alert color="yellow" mb="md" title="Your role has changed">
      You may no longer be able to save this. The screen stays until you leave it, so that you can
      copy your work.
    </Alert>
  );
}
