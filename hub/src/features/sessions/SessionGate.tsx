import { SetupRequiredDocument, type UserFieldsFragment } from "@formgate/client";
import { Modal, Text } from "@mantine/core";
import { createContext, use, useState, useSyncExternalStore, type ReactNode } from "react";
import { Outlet, useLoaderData } from "react-router";
import { Provider } from "urql";
import { createUrqlClient } from "../../app/api";
import { client } from "../../page";
import { SetupPage } from "./SetupPage";
import { SignInForm } from "./SignInForm";
import { Welcome } from "./Welcome";

const UserContext = createContext<UserFieldsFragment | null>(null);

export function useUser(): UserFieldsFragment {
  const user = use(UserContext);
  if (!user) throw new Error("useUser needs a SessionGate above it.");
  return user;
}

/** Without the reporting module there are no summaries, views, presets or formats but CSV. */
export function useHasReporting(): boolean {
  return useUser().tenant.hasReporting;
}

export async function loadSession(): Promise<{ setupRequired: boolean }> {
  if (await client.session.refresh()) return { setupRequired: false };
  return client.request(SetupRequiredDocument, {});
}

const onSessionChange = (notify: () => void): (() => void) => client.session.onChange(notify);

/** Shows setup or sign-in in place of any screen, so that its address survives signing in. */
export function SessionGate(): ReactNode {
  const { setupRequired } = useLoaderData<typeof loadSession>();
  const session = useSyncExternalStore(onSessionChange, () => client.session.current);
  const [user, setUser] = useState(session?.user);
  if (session && session.user !== user) setUser(session.user);

  if (!user)
    return setupRequired ? (
      <SetupPage />
    ) : (
      <Welcome title="Sign in">
        <SignInForm />
      </Welcome>
    );
  return (
    <>
      {/* When a session ends the screen stays mounted, with any unsaved work, behind the dialog. */}
      <SignedIn key={user.id} user={user} />
      <Modal
        opened={!session}
        title="Sign in again"
        withCloseButton={false}
        onClose={() => undefined}
        zIndex={300}
        overlayProps={{ blur: 12 }}
      >
        <Text c="dimmed" mb="md">
          Your session has ended. Sign in to carry on where you were.
        </Text>
        <SignInForm email={user.email} />
      </Modal>
    </>
  );
}

function SignedIn({ user }: { user: UserFieldsFragment }): ReactNode {
  const [urql] = useState(createUrqlClient);
  return (
    <UserContext value={user}>
      <Provider value={urql}>
        <Outlet />
      </Provider>
    </UserContext>
  );
}
