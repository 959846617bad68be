import type { UserFieldsFragment as User } from "@formgate/client";
import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import type { ReactNode } from "react";
import { client } from "../../page";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useUnsaved } from "../../ui/unsaved";
import { useAction } from "../../ui/useAction";
import { useReturnFocus } from "../../ui/useReturnFocus";
import { SignInForm } from "./SignInForm";

interface Props {
  /** Whose screen it covers. */
  user: User;
  /** The session's user, in another workspace. Left out when there is no session. */
  elsewhere?: User;
  onGiveUp: () => void;
}

async function returnTo({ id, isAssuming, tenant }: User): Promise<void> {
  const now = client.session.current?.user;
  if (now?.id !== id || now.tenant.id === tenant.id) return;
  if (now.isAssuming) await client.session.exitTenant();
  if (isAssuming) await client.session.assumeTenant({ tenantId: tenant.id });
}

/** Hides a screen whose session has gone, and offers the way back to it. */
export function Interruption({ user, elsewhere, onGiveUp }: Props): ReactNode {
  const back = useAction(() => returnTo(user));
  useReturnFocus();
  const hasUnsaved = useUnsaved() !== undefined;
  // They may be back from signing in in another tab. If that fails, the form is still here.
  useWindowEvent("focus", () => {
    if (!elsewhere) void client.session.refresh().catch(() => undefined);
  });
  return (
    <Modal
      opened
      title={elsewhere ? "Carry on where you were?" : "Sign in again"}
      withCloseButton={false}
      onClose={() => undefined}
      zIndex={300}
      overlayProps={{ color: "var(--fg-stone-2)", backgroundOpacity: 1 }}
    >
      {elsewhere ? (
        <Stack style={{ overflowWrap: "anywhere" }}>
          <Text>
            This browser is now in {elsewhere.tenant.name}, but this tab was in {user.tenant.name}
            {hasUnsaved && " and has unsaved work"}. Going back takes every tab there.
          </Text>
          <ErrorAlert error={back.error} />
          <Group justify="flex-end">
            <Button variant="default" onClick={onGiveUp}>
              {hasUnsaved ? "Discard changes" : "Go to the start"}
            </Button>
            <Button data-autofocus loading={back.isPending} onClick={back.run}>
              Go back
            </Button>
          </Group>
        </Stack>
      ) : (
        <>
          <Text c="dimmed" mb="md">
            Your session has ended. Sign in to carry on where you were.
          </Text>
          <SignInForm email={user.email} keepsPage onSignedIn={back.run} />
        </>
      )}
    </Modal>
  );
}
