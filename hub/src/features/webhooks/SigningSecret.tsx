import { RotateWebhookSecretDocument, unwrap, type WebhookFieldsFragment } from "@formgate/client";
import { Button, NativeSelect, Stack, Text, Title } from "@mantine/core";
import { useDisclosure, useInterval } from "@mantine/hooks";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../app/api";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { formatTime } from "../../ui/format";
import { useAction } from "../../ui/useAction";
import { SecretDialog } from "./SecretDialog";

const OVERLAPS = [
  { value: "0", label: "At once: it has leaked" },
  { value: "1", label: "In 1 hour" },
  { value: "24", label: "In 24 hours" },
  { value: "72", label: "In 3 days" },
  { value: "168", label: "In 7 days" },
];

export function SigningSecret({ webhook }: { webhook: WebhookFieldsFragment }): ReactNode {
  const { id, oldSecretExpiresAt } = webhook;
  const mutate = useMutate();
  const [isAsking, { open, close }] = useDisclosure();
  const [overlap, setOverlap] = useState("24");
  const [secret, setSecret] = useState<string>();
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), 60_000, { autoInvoke: true });
  const rotate = useAction(async () => {
    const input = { id, overlapHours: Number(overlap) };
    const { rotateWebhookSecret } = await mutate(RotateWebhookSecretDocument, { input });
    setSecret(unwrap(rotateWebhookSecret, "secret"));
    close();
  });

  return (
    <Stack gap="sm" align="flex-start">
      <Title order={2}>Signing secret</Title>
      <Text size="sm" c="dimmed">
        It was shown when it was made. If it is lost or has leaked, make a new one.
      </Text>
      {oldSecretExpiresAt && Date.parse(oldSecretExpiresAt) > now && (
        <Text size="sm">The old secret signs too, until {formatTime(oldSecretExpiresAt)}.</Text>
      )}
      <Button
        size="xs"
        variant="default"
        disabled={!webhook.allowedActions.includes("ROTATE_SECRET")}
        onClick={open}
      >
        Rotate
      </Button>
      <ConfirmDialog
        opened={isAsking}
        title="Rotate the secret?"
        confirmLabel="Rotate secret"
        isPending={rotate.isPending}
        onConfirm={rotate.run}
        onCancel={close}
      >
        <Text size="sm">
          Until the present secret expires, requests are signed with both, so your server can change
          over without missing one. Any earlier secret stops now.
        </Text>
        <NativeSelect
          label="The present secret expires"
          data={OVERLAPS}
          value={overlap}
          onChange={(event) => setOverlap(event.currentTarget.value)}
        />
        <ErrorAlert error={rotate.error} />
      </ConfirmDialog>
      {secret && <SecretDialog secret={secret} onDone={() => setSecret(undefined)} />}
    </Stack>
  );
}
