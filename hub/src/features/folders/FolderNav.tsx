import { Box, NativeSelect, NavLink, Text } from "@mantine/core";
import { Files, Folder as FolderIcon, FolderLock, FolderMinus, Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { folderAddress, pathOf, UNFILED, type Folder } from "./folders";

const PLACES = [
  { value: "", label: "All forms", icon: Files },
  { value: UNFILED, label: "In no folder", icon: Inbox },
];

function iconOf({ isLocked, isActive }: Folder): ReactNode {
  if (isLocked) return <FolderLock size={16} aria-hidden />;
  return isActive ? <FolderIcon size={16} aria-hidden /> : <FolderMinus size={16} aria-hidden />;
}

/** A tree beside the forms, or a list to pick from where the screen is narrow. */
export function FolderNav({ folders, current }: { folders: Folder[]; current: string }): ReactNode {
  const navigate = useNavigate();
  const linkTo = (id: string) => ({
    component: Link,
    to: folderAddress(id),
    active: id === current,
    "aria-current": id === current ? ("page" as const) : undefined,
    noWrap: true,
    bdrs: "md",
  });
  return (
    <>
      <Box
        component="nav"
        aria-label="Folders"
        visibleFrom="md"
        w={240}
        flex="none"
        mah="75dvh"
        style={{ overflowY: "auto" }}
      >
        {PLACES.map(({ value, label, icon: Icon }) => (
          <NavLink key={value} {...linkTo(value)} label={label} leftSection={<Icon size={16} />} />
        ))}
        {folders.map((folder) => (
          <NavLink
            key={folder.id}
            {...linkTo(folder.id)}
            label={folder.name}
            title={pathOf(folder)}
            pl={12 + 14 * folder.ancestors.length}
            leftSection={iconOf(folder)}
            rightSection={
              <Text span size="xs" c="dimmed">
                {folder.formCount.toLocaleString()}
              </Text>
            }
          />
        ))}
      </Box>
      <NativeSelect
        aria-label="Show folder"
        hiddenFrom="md"
        w="100%"
        data={[
          ...PLACES.map(({ value, label }) => ({ value, label })),
          ...folders.map((folder) => ({ value: folder.id, label: pathOf(folder) })),
        ]}
        value={current}
        onChange={(event) => void navigate(folderAddress(event.currentTarget.value))}
      />
    </>
  );
}
