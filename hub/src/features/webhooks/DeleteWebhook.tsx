import { DeleteWebhookDocument, unwrap, type WebhookFieldsFragment } from "@formgate/client";
import { Button, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useMutate } from "../../app/api";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";

export function DeleteWebhook({ webhook }: { webhook: WebhookFieldsFragment }): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const [isAsking, { open, close }] = useDisclosure();
  const remove = useAction(async () => {
    const { deleteWebhook } = await mutate(DeleteWebhookDocument, { input: { id: webhook.id } });
    unwrap(deleteWebhook, "deletedId");
    notifications.show({ message: "Webhook deleted" });
    await navigate("/webhooks", { replace: true });
  });
  return (
    <>
      <Button size="xs" color="red" variant="light" onClick={open}>
        Delete
      </Button>
      <ConfirmDialog
        opened={isAsking}
        title="Delete this webhook?"
        confirmLabel="Delete webhook"
        isPending={remove.isPending}
        onConfirm={remove.run}
        onCancel={close}
      >
        <Text style={{ overflowWrap: "anywhere" }}>
          Nothing more is sent to {webhook.url}, and its waiting deliveries are canceled. The past
          ones stay under Jobs.
        </Text>
        <ErrorAlert error={remove.error} />
      </ConfirmDialog>
    </>
  );
}
