import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import type { ReactNode } from "react";
import { describeError } from "../../ui/ErrorAlert";
import { pathOf, useFolders } from "./folders";

interface Props extends NativeSelectProps {
  /** What is being placed. A workspace can require a folder of its forms. */
  of: "form" | "template" | "folder";
  /** Where it is now, unless it is new. */
  currentId?: string | null;
  /** A folder can't go inside itself. */
  movedId?: string;
}

/** Its value is a folder's id, or empty for none. It hides while there is nothing to choose. */
export function FolderSelect({ of, currentId, movedId, error, ...props }: Props): ReactNode {
  const load = useFolders();
  const { folders = [], requiresFolder = false } = load.data ?? {};
  const isRequired = of === "form" && requiresFolder && currentId !== null;
  const problem = error ?? (load.error && describeError(load.error));
  if (folders.length === 0 && !isRequired && !problem) return null;

  const isHeld = folders.some(({ id, isLocked }) => id === currentId && isLocked);
  const options = folders
    .filter((folder) => ![...folder.ancestors, folder].some(({ id }) => id === movedId))
    .map((folder) => ({
      value: folder.id,
      label: pathOf(folder) + (folder.isActive ? "" : " (inactive)"),
      disabled: !folder.isActive && folder.id !== currentId,
    }));
  const rule =
    isRequired &&
    `This workspace keeps every form in a folder.${options.length > 0 ? "" : " Make one on the Forms page first."}`;
  return (
    <NativeSelect
      label={of === "folder" ? "Inside" : "Folder"}
      description={isHeld ? "Nothing moves out of a locked folder." : rule}
      data={[{ value: "", label: isRequired ? "Choose a folder" : "No folder" }, ...options]}
      required={isRequired}
      withAsterisk={false}
      disabled={isHeld}
      error={problem}
      {...props}
    />
  );
}
