import { DeleteFormDocument, unwrap, type FormFieldsFragment } from "@formgate/client";
import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { useMutate } from "../../app/api";
import { ConfirmAction } from "../../ui/ConfirmAction";
import { Panel } from "../../ui/Section";
import { SAVED } from "../../ui/UnsavedGuard";

export function Deletion({ form }: { form: FormFieldsFragment }): ReactNode {
  const [isAsking, { open, close }] = useDisclosure();
  return (
    <Panel
      title="Delete"
      text="Moves the form to the trash with its responses. They are erased after 30 days."
    >
      <Button color="red" variant="light" mr="auto" onClick={open}>
        Delete this form
      </Button>
      {isAsking && <DeleteForm form={form} onClose={close} />}
    </Panel>
  );
}

export function DeleteForm({
  form,
  onClose,
}: {
  form: FormFieldsFragment;
  onClose: () => void;
}): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const isOpen = useParams().formId === form.id;
  const remove = async (): Promise<void> => {
    const { deleteForm } = await mutate(DeleteFormDocument, { input: { id: form.id } });
    unwrap(deleteForm, "deletedId");
    notifications.show({ message: `Deleted “${form.name}”` });
    if (isOpen) await navigate("/", { replace: true, state: SAVED });
  };
  return (
    <ConfirmAction
      title="Delete this form?"
      confirmLabel="Delete form"
      text={`“${form.name}” goes to the trash with all its responses, and nobody can answer it. You can restore it for 30 days. After that, the responses are erased.`}
      perform={remove}
      onClose={onClose}
    />
  );
}
