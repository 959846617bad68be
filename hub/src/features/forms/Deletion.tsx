import { DeleteFormDocument, unwrap, type FormFieldsFragment } from "@formgate/client";
import { Button, Stack, Text, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useMutate } from "../../app/api";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { SAVED } from "../../ui/UnsavedGuard";
import { useAction } from "../../ui/useAction";

export function Deletion({ form }: { form: FormFieldsFragment }): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const [isAsking, { open, close }] = useDisclosure();
  const remove = useAction(async () => {
    const { deleteForm } = await mutate(DeleteFormDocument, { input: { id: form.id } });
    unwrap(deleteForm, "deletedId");
    notifications.show({ message: `Deleted “${form.name}”` });
    await navigate("/", { replace: true, state: SAVED });
  });

  return (
    <Stack align="flex-start" gap="sm">
      <Title order={2}>Delete</Title>
      <Text size="sm" c="dimmed">
        Removes the form with all its versions and responses. Export them first if you need them.
      </Text>
      <Button color="red" variant="light" onClick={open}>
        Delete this form
      </Button>
      <ConfirmDialog
        opened={isAsking}
        title="Delete this form?"
        confirmLabel="Delete form"
        isPending={remove.isPending}
        onConfirm={remove.run}
        onCancel={close}
      >
        <Text>
          “{form.name}” and all its responses go out of reach at once, and the responses are erased
          after 30 days. This cannot be undone.
        </Text>
        <ErrorAlert error={remove.error} />
      </ConfirmDialog>
    </Stack>
  );
}
