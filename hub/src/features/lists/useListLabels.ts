import { useEffect, useState } from "react";
import { MOST_PER_SEARCH } from "../../survey/lists";
import { memberLists } from "./memberLists";

/** Lists' keys, each with values from answers. A key may repeat. */
export type ListValues = (readonly [string, unknown[]])[];

/** By the list's key, then by value. */
export type ListLabels = ReadonlyMap<string, ReadonlyMap<string, string>>;

/** The labels of these values. Those found earlier stay until the server has answered. */
export function useListLabels(values: ListValues): ListLabels {
  const [labels, setLabels] = useState<ListLabels>(new Map());
  const wanted = JSON.stringify(distinct(values));
  useEffect(() => {
    let isCurrent = true;
    lookUp(JSON.parse(wanted) as [string, string[]][]).then((found) => {
      if (isCurrent && found.size > 0) setLabels(found);
    }, console.error);
    return () => {
      isCurrent = false;
    };
  }, [wanted]);
  return labels;
}

function distinct(values: ListValues): [string, string[]][] {
  const byKey = new Map<string, Set<string>>();
  for (const [key, held] of values) {
    for (const value of held) {
      if (typeof value === "string" || typeof value === "number")
        byKey.set(key, (byKey.get(key) ?? new Set<string>()).add(String(value)));
    }
  }
  return [...byKey].map(([key, held]) => [key, [...held].sort()]);
}

async function lookUp(wanted: [string, string[]][]): Promise<ListLabels> {
  const search = memberLists();
  const found = wanted.map(async ([key, all]) => {
    const labels = new Map<string, string>();
    for (let start = 0; start < all.length; start += MOST_PER_SEARCH) {
      const values = all.slice(start, start + MOST_PER_SEARCH);
      const page = await search(key, { values, take: MOST_PER_SEARCH });
      for (const { value, label } of page?.items ?? []) labels.set(value, label);
    }
    return [key, labels] as const;
  });
  return new Map(await Promise.all(found));
}
