import { FoldersDocument, type FolderFieldsFragment } from "@formgate/client";
import { useLoad, type Load } from "../../app/api";

export type Folder = FolderFieldsFragment & {
  /** From the top down to its parent. */
  ancestors: FolderFieldsFragment[];
};

/** In the address, for the forms that are in no folder. */
export const UNFILED = "none";

// The payload comes with a conflict too, after which the next try needs the new revision.
const CHANGED_BY = ["FolderPayload", "Form", "DeletePayload"];

export interface Folders {
  /** Each is followed by those inside it. */
  folders: Folder[];
  requiresFolder: boolean;
}

export function useFolders(): Load<Folders> {
  const { data, ...load } = useLoad(FoldersDocument, {}, CHANGED_BY);
  return {
    ...load,
    data: data && {
      folders: below([], data.folders),
      requiresFolder: data.viewer.tenant.requiresFolder,
    },
  };
}

function below(ancestors: FolderFieldsFragment[], all: FolderFieldsFragment[]): Folder[] {
  return all
    .filter(({ parentId }) => parentId === (ancestors.at(-1)?.id ?? null))
    .flatMap((folder) => [{ ...folder, ancestors }, ...below([...ancestors, folder], all)]);
}

export function pathOf(folder: Folder): string {
  return [...folder.ancestors, folder].map(({ name }) => name).join(" / ");
}

export function folderAddress(id: string | null): string {
  return id ? `/?${new URLSearchParams({ folder: id })}` : "/";
}
