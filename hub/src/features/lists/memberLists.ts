import { ListKeysDocument, ListLabelsDocument, type ListKeysQuery } from "@formgate/client";
import { request } from "../../app/api";
import type { ListSource } from "../../survey/lists";

/** Searches the workspace's data lists as a member, so inactive ones too. */
export function memberLists(): ListSource {
  let known: Promise<ListKeysQuery> | undefined;
  return async (key, search) => {
    known ??= request(ListKeysDocument, {}).catch((error: unknown) => {
      known = undefined;
      throw error;
    });
    const id = (await known).dataLists.find((list) => list.key === key)?.id;
    return id ? (await request(ListLabelsDocument, { id, search })).dataList?.choices : null;
  };
}
