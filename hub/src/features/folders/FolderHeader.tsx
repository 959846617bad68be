import { DeleteFolderDocument, unwrap, UpdateFolderDocument } from "@formgate/client";
import { Badge, Group, Text, Title } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router";
import { useMutate } from "../../app/api";
import { ConfirmAction } from "../../ui/ConfirmAction";
import { reportFailure } from "../../ui/reportFailure";
import { RowMenu } from "../../ui/RowMenu";
import { FolderDialog } from "./FolderDialog";
import { pathOf, type Folder } from "./folders";

export function FolderHeader({ folder }: { folder: Folder }): ReactNode {
  const { id, revision, name, isLocked, isActive, allowedActions } = folder;
  const mutate = useMutate();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"edit" | "delete">();
  const close = (): void => setDialog(undefined);
  const mayEdit = allowedActions.includes("EDIT");
  const change = (changes: { isLocked?: boolean; isActive?: boolean }): void =>
    reportFailure(
      "The folder was not changed",
      mutate(UpdateFolderDocument, { input: { id, revision, ...changes } }).then(
        ({ updateFolder }) => unwrap(updateFolder, "folder"),
      ),
    );
  const remove = async (): Promise<void> => {
    unwrap((await mutate(DeleteFolderDocument, { input: { id } })).deleteFolder, "deletedId");
    await navigate("/", { replace: true });
  };

  return (
    <div style={{ overflowWrap: "anywhere" }}>
      <Group gap="xs">
        <Title order={2}>{pathOf(folder)}</Title>
        {isLocked && <Badge color="yellow">Locked</Badge>}
        {!isActive && <Badge color="gray">Inactive</Badge>}
        <RowMenu
          name={`the folder ${name}`}
          actions={[
            {
              label: "Rename or move",
              isAllowed: mayEdit && !isLocked,
              onClick: () => setDialog("edit"),
            },
            {
              label: isLocked ? "Unlock" : "Lock",
              isAllowed: mayEdit,
              onClick: () => change({ isLocked: !isLocked }),
            },
            {
              label: isActive ? "Deactivate" : "Activate",
              isAllowed: mayEdit,
              onClick: () => change({ isActive: !isActive }),
            },
            {
              label: "Delete",
              isAllowed: allowedActions.includes("DELETE"),
              isDestructive: true,
              onClick: () => setDialog("delete"),
            },
          ]}
        />
      </Group>
      <Text size="sm" c="dimmed">
        {folder.description}
      </Text>
      <Text size="sm" c="dimmed">
        {isLocked && "It can't be changed or deleted, and nothing moves out of it. "}
        {!isActive && "It takes nothing new."}
      </Text>
      {dialog === "edit" && <FolderDialog folder={folder} onClose={close} />}
      {dialog === "delete" && (
        <ConfirmAction
          title="Delete this folder?"
          confirmLabel="Delete folder"
          text={`The forms, templates and folders in “${name}” are kept, in no folder.`}
          perform={remove}
          onClose={close}
        />
      )}
    </div>
  );
}
