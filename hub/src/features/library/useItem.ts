import {
  CreateLibraryItemDocument,
  LibraryItemDocument,
  unwrap,
  UpdateLibraryItemDocument,
  type LibraryItemQuery,
} from "@formgate/client";
import { useForm, type UseFormReturnType } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useState } from "react";
import { useNavigate } from "react-router";
import { request, useMutate } from "../../app/api";
import { SAVED } from "../../ui/UnsavedGuard";
import { useAction, type Action } from "../../ui/useAction";
import { formatDefinition, requireDefinition } from "../editor/definitionText";
import type { Shelf } from "./shelves";

export type StoredItem = NonNullable<LibraryItemQuery["libraryItem"]>;

interface ItemDraft {
  fields: UseFormReturnType<Record<"name" | "description" | "folderId" | "text", string>>;
  /** Passing the rival overwrites it. */
  save: Action<[over?: StoredItem]>;
  /** What someone else saved after this was loaded. */
  rival: StoredItem | undefined;
  adopt: (item: StoredItem) => void;
}

/** A library item as it is being edited. Without `loaded`, saving creates it. */
export function useItem(shelf: Shelf, loaded: StoredItem | undefined): ItemDraft {
  const mutate = useMutate();
  const navigate = useNavigate();
  const valuesOf = (item: StoredItem | undefined) => ({
    name: item?.name ?? "",
    description: item?.description ?? "",
    folderId: item?.folderId ?? "",
    text: formatDefinition(item?.content ?? shelf.blank),
  });
  const fields = useForm({ initialValues: valuesOf(loaded) });
  const [revision, setRevision] = useState(loaded?.revision ?? 0);
  const [rival, setRival] = useState<StoredItem>();
  const settle = (stored: { revision: number }, values: typeof fields.values): void => {
    setRevision(stored.revision);
    setRival(undefined);
    fields.resetDirty(values);
  };

  const save = useAction(async (over?: StoredItem) => {
    const values = fields.getValues();
    const input = {
      name: values.name,
      description: values.description || null,
      folderId: values.folderId || null,
      content: requireDefinition(values.text),
    };
    if (loaded) {
      const { updateLibraryItem } = await mutate(UpdateLibraryItemDocument, {
        input: { ...input, id: loaded.id, revision: over?.revision ?? revision },
      });
      if (updateLibraryItem.errors.some(({ path }) => path[0] === "revision")) {
        const { libraryItem } = await request(LibraryItemDocument, { id: loaded.id });
        if (libraryItem) {
          setRival(libraryItem);
          return;
        }
      }
      settle(unwrap(updateLibraryItem, "item"), values);
    } else {
      const { createLibraryItem } = await mutate(CreateLibraryItemDocument, {
        input: { ...input, kind: shelf.kind },
      });
      const { id } = unwrap(createLibraryItem, "item");
      await navigate(`${shelf.path}/${id}`, { replace: true, state: SAVED });
    }
    notifications.show({ message: `Saved the ${shelf.noun}` });
  }, fields);

  const adopt = (theirs: StoredItem): void => {
    fields.setValues(valuesOf(theirs));
    settle(theirs, valuesOf(theirs));
  };
  return { fields, save, rival, adopt };
}
