import { identityOf, type UserFieldsFragment } from "@formgate/client";
import { notifications } from "@mantine/notifications";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Navigate, useLocation, useNavigate } from "react-router";
import { useUnsaved } from "../../ui/unsaved";
import { Interruption } from "./Interruption";
import { useServer } from "./server";
import { SetupPage } from "./SetupPage";
import { SignedIn } from "./SignedIn";
import { SignInForm } from "./SignInForm";
import { SsoFailure, useSsoFailure } from "./SingleSignOn";
import { useSession } from "./viewer";
import { Welcome } from "./Welcome";

/** Shows setup or sign-in in place of any screen, so that its address survives signing in. */
export function SessionGate(): ReactNode {
  const { setupRequired } = useServer();
  const session = useSession();
  const [user, setUser] = useState(session?.user);
  const [hasSwitched, setSwitched] = useState(false);
  const [hasEnded, setEnded] = useState(false);
  const hasUnsaved = useUnsaved() !== undefined;
  const follow = (next: UserFieldsFragment): void => {
    setUser(next);
    setEnded(false);
    if (user && identityOf(user) !== identityOf(next)) setSwitched(true);
  };
  if (user && !session && !hasEnded) setEnded(true);
  // Only the same person can go back to a workspace that they have left.
  const isAway = session?.user.id === user?.id && session?.user.tenant.id !== user?.tenant.id;
  const mayGoBack = isAway && (hasUnsaved || hasEnded);
  if (session && session.user !== user && !mayGoBack) follow(session.user);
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
      {(!session || mayGoBack) && (
        <Interruption
          user={user}
          elsewhere={session?.user}
          onGiveUp={() => session && follow(session.user)}
        />
      )}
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
