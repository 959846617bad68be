import { identityOf, type UserFieldsFragment } from "@formgate/client";
import { Modal, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Navigate, Outlet, useLocation, useNavigate } from "react-router";
import { Provider } from "urql";
import { createUrqlClient } from "../../app/api";
import { client } from "../../page";
import { useServer } from "./server";
import { SetupPage } from "./SetupPage";
import { SignInForm } from "./SignInForm";
import { SsoFailure, useSsoFailure } from "./SingleSignOn";
import { UserContext, useSession } from "./viewer";
import { Welcome } from "./Welcome";

/** Shows setup or sign-in in place of any screen, so that its address survives signing in. */
export function SessionGate(): ReactNode {
  const { setupRequired } = useServer();
  const session = useSession();
  const [user, setUser] = useState(session?.user);
  const [hasSwitched, setSwitched] = useState(false);
  if (session && session.user !== user) {
    setUser(session.user);
    if (user && identityOf(user) !== identityOf(session.user)) setSwitched(true);
  }
  useSwitchNotice(user);
  const { pathname, search } = useLocation();
  if (hasSwitched && pathname === "/" && !search) setSwitched(false);

  if (!user) return setupRequired ? <SetupPage /> : <SignInPage />;
  // The address names the last workspace's things too.
  if (hasSwitched) return <Navigate to="/" replace />;
  return (
    <>
      {/* When a session ends the screen stays mounted, with any unsaved work, behind the dialog. */}
      <SignedIn key={identityOf(user)} user={user} />
      <Modal
        opened={!session}
        title="Sign in again"
        withCloseButton={false}
        onClose={() => undefined}
        zIndex={300}
        overlayProps={{ blur: 12 }}
      >
        <SignInAgain email={user.email} />
      </Modal>
    </>
  );
}

/** Another tab may have made the switch, and then nothing else says why the screen has gone. */
function useSwitchNotice(user: UserFieldsFragment | undefined): void {
  const last = useRef(user);
  useEffect(() => {
    if (user && last.current && identityOf(user) !== identityOf(last.current))
      notifications.show({ message: `You are now in ${user.tenant.name}, as ${user.email}.` });
    last.current = user;
  }, [user]);
}

function SignInPage(): ReactNode {
  const navigate = useNavigate();
  const hasFailed = useSsoFailure() !== undefined;
  const { pathname, search } = useLocation();
  return (
    <Welcome title="Sign in">
      <SsoFailure />
      <SignInForm
        next={hasFailed ? pathname : pathname + search}
        onSignedIn={() => hasFailed && void navigate(pathname, { replace: true })}
      />
    </Welcome>
  );
}

function SignInAgain({ email }: { email: string }): ReactNode {
  // They may be back from signing in in another tab. If that fails, the form is still here.
  useWindowEvent("focus", () => void client.session.refresh().catch(() => undefined));
  return (
    <>
      <Text c="dimmed" mb="md">
        Your session has ended. Sign in to carry on where you were.
      </Text>
      <SignInForm email={email} keepsPage />
    </>
  );
}

function SignedIn({ user }: { user: UserFieldsFragment }): ReactNode {
  const access = user.permissions.join();
  const [made, setMade] = useState(() => ({ access, urql: createUrqlClient() }));
  // A new client runs the queries on screen again, whose `allowedActions` are out of date.
  if (made.access !== access) setMade({ access, urql: createUrqlClient() });
  useEffect(() => () => notifications.clean(), []);
  return (
    <UserContext value={user}>
      <Provider value={made.urql}>
        <Outlet />
      </Provider>
    </UserContext>
  );
}
