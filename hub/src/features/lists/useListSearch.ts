import { useDebouncedValue } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { MOST_PER_SEARCH, type ListPage } from "../../survey/lists";
import { memberLists } from "./memberLists";

/** The first items that match, in the list with this key. Without a key there are none. */
export function useListSearch(key: string | null, typed: string): ListPage["items"] {
  const [search] = useState(memberLists);
  const [items, setItems] = useState<ListPage["items"]>([]);
  const [text] = useDebouncedValue(typed, 200);
  useEffect(() => {
    if (!key) return;
    let isCurrent = true;
    search(key, { text, take: MOST_PER_SEARCH }).then((page) => {
      if (isCurrent) setItems(page?.items ?? []);
    }, console.error);
    return () => {
      isCurrent = false;
    };
  }, [search, key, text]);
  return items;
}
