import {
  CreateLibraryItemDocument,
  DuplicateFormDocument,
  unwrap,
  UpdateFormDocument,
  type FormFieldsFragment,
} from "@formgate/client";
import { Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router";
import { useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { reportFailure } from "../../ui/reportFailure";
import { RowMenu } from "../../ui/RowMenu";
import { saveJson } from "../../ui/saveFile";
import { useAction } from "../../ui/useAction";
import { useFolders } from "../folders/folders";
import { FolderSelect } from "../folders/FolderSelect";
import { useCan } from "../sessions/viewer";
import { DeleteForm } from "./Deletion";
import { draftOf, fileOf, revisionOf } from "./stored";
import { allows } from "./tabs";

export function FormMenu({ form }: { form: FormFieldsFragment }): ReactNode {
  const can = useCan();
  const [dialog, setDialog] = useState<"move" | "duplicate" | "template" | "delete">();
  const props = { form, onClose: () => setDialog(undefined) };
  const download = async (): Promise<void> => saveJson(form.name, await fileOf(form.id));
  return (
    <>
      <RowMenu
        name={form.name}
        actions={[
          {
            label: "Move to a folder",
            isAllowed: allows(form, "EDIT"),
            onClick: () => setDialog("move"),
          },
          {
            label: "Duplicate",
            isAllowed: allows(form, "DUPLICATE"),
            onClick: () => setDialog("duplicate"),
          },
          {
            label: "Save as a template",
            isAllowed: can("templates.create"),
            onClick: () => setDialog("template"),
          },
          {
            label: "Download as a file",
            isAllowed: true,
            onClick: () => reportFailure("The form was not downloaded", download()),
          },
          {
            label: "Delete form",
            isAllowed: allows(form, "DELETE"),
            isDestructive: true,
            onClick: () => setDialog("delete"),
          },
        ]}
      />
      {dialog === "move" && <Move {...props} />}
      {dialog === "duplicate" && <Duplicate {...props} />}
      {dialog === "template" && <SaveAsTemplate {...props} />}
      {dialog === "delete" && <DeleteForm {...props} />}
    </>
  );
}

interface Props {
  form: FormFieldsFragment;
  onClose: () => void;
}

function Move({ form: { id, name, folderId }, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const hasNoFolders = useFolders().data?.folders.length === 0;
  const fields = useForm({ initialValues: { folderId: folderId ?? "" } });
  const move = useAction(async () => {
    const input = {
      id,
      revision: await revisionOf(id),
      folderId: fields.getValues().folderId || null,
    };
    unwrap((await mutate(UpdateFormDocument, { input })).updateForm, "form");
    onClose();
  }, fields);
  return (
    <FormDialog title={`Move “${name}”`} submitLabel="Move form" action={move} onClose={onClose}>
      {hasNoFolders && (
        <Text size="sm">There are no folders yet. They are made on the Forms page.</Text>
      )}
      <FolderSelect of="form" currentId={folderId} {...fields.getInputProps("folderId")} />
    </FormDialog>
  );
}

function Duplicate({ form, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const fields = useForm({
    initialValues: { name: `Copy of ${form.name}`.slice(0, 100), folderId: form.folderId ?? "" },
  });
  const duplicate = useAction(async () => {
    const { name, folderId } = fields.getValues();
    const { duplicateForm } = await mutate(DuplicateFormDocument, {
      input: { id: form.id, name, folderId: folderId || null },
    });
    const { id } = unwrap(duplicateForm, "form");
    onClose();
    await navigate(`/forms/${id}/edit`);
  }, fields);
  return (
    <FormDialog
      title="Duplicate this form"
      submitLabel="Duplicate form"
      action={duplicate}
      onClose={onClose}
    >
      <Text size="sm">
        The copy has the saved draft, the theme, the quotas
        {allows(form, "MANAGE_NOTIFICATIONS") && ", the notifications"} and all settings, such as
        retention and opening times. It starts unpublished, without responses, people or webhooks.
      </Text>
      <TextInput label="Name" data-autofocus {...REQUIRED} {...fields.getInputProps("name")} />
      <FolderSelect of="form" {...fields.getInputProps("folderId")} />
    </FormDialog>
  );
}

function SaveAsTemplate({ form, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const fields = useForm({
    initialValues: { name: form.name, description: form.description ?? "" },
  });
  const save = useAction(async () => {
    const { name, description } = fields.getValues();
    const { createLibraryItem } = await mutate(CreateLibraryItemDocument, {
      input: {
        kind: "TEMPLATE",
        name,
        description: description || null,
        content: await draftOf(form.id),
      },
    });
    notifications.show({
      message: `“${unwrap(createLibraryItem, "item").name}” is in the library`,
    });
    onClose();
  }, fields);
  return (
    <FormDialog
      title="Save as a template"
      submitLabel="Save template"
      action={save}
      onClose={onClose}
    >
      <Text size="sm">New forms in this workspace can then start from the saved draft.</Text>
      <TextInput label="Name" data-autofocus {...REQUIRED} {...fields.getInputProps("name")} />
      <TextInput label="Description (optional)" {...fields.getInputProps("description")} />
    </FormDialog>
  );
}
