import { DataListItemsDocument, ImportDataListDocument, unwrap } from "@formgate/client";
import { request, useMutate } from "../../app/api";

export interface Item {
  value: string;
  /** By locale, and under `default`. */
  labels: Partial<Record<string, string>>;
}

export function asItem({ value, labels }: { value: string; labels: unknown }): Item {
  return { value, labels: labels as Item["labels"] };
}

export function existing<List>({ dataList }: { dataList: List | null }): List {
  if (!dataList) throw new Error("This list has been deleted.");
  return dataList;
}

export async function allItems(id: string): Promise<{ revision: number; items: Item[] }> {
  const { revision, items } = existing(await request(DataListItemsDocument, { id }));
  return { revision, items: items as Item[] };
}

/** Edits the items as they are now, so that others' changes are kept. */
export function useItemEditing(id: string): (edit: (items: Item[]) => Item[]) => Promise<void> {
  const mutate = useMutate();
  return async (edit) => {
    const { revision, items } = await allItems(id);
    const input = { id, revision, items: edit(items) };
    unwrap((await mutate(ImportDataListDocument, { input })).importDataList, "dataList");
  };
}
