import { CreateFolderDocument, unwrap, UpdateFolderDocument } from "@formgate/client";
import { TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/useAction";
import { folderAddress, type Folder } from "./folders";
import { FolderSelect } from "./FolderSelect";

interface Props {
  /** Without it, a new one is made. */
  folder?: Folder;
  parentId?: string | null;
  onClose: () => void;
}

export function FolderDialog({ folder, parentId = folder?.parentId, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const fields = useForm({
    initialValues: {
      name: folder?.name ?? "",
      description: folder?.description ?? "",
      parentId: parentId ?? "",
    },
  });
  const save = useAction(async () => {
    const { name, description, parentId } = fields.getValues();
    const input = { name, description: description || null, parentId: parentId || null };
    if (folder) {
      const { updateFolder } = await mutate(UpdateFolderDocument, {
        input: { ...input, id: folder.id, revision: folder.revision },
      });
      unwrap(updateFolder, "folder");
    } else {
      const { createFolder } = await mutate(CreateFolderDocument, { input });
      await navigate(folderAddress(unwrap(createFolder, "folder").id));
    }
    onClose();
  }, fields);

  return (
    <FormDialog
      title={folder ? "Rename or move this folder" : "New folder"}
      submitLabel={folder ? "Save folder" : "Create folder"}
      action={save}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus {...REQUIRED} {...fields.getInputProps("name")} />
      <TextInput label="Description (optional)" {...fields.getInputProps("description")} />
      <FolderSelect
        of="folder"
        currentId={folder?.parentId}
        movedId={folder?.id}
        {...fields.getInputProps("parentId")}
      />
    </FormDialog>
  );
}
