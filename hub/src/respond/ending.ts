import type { ResponseFieldsFragment } from "@formgate/client";

export type Ending = "completed" | "closed" | "overQuota";

/** Undefined while the response takes answers. */
export function endingOf({ phase, collectionStatus }: ResponseFieldsFragment): Ending | undefined {
  if (phase === "PENDING" || phase === "ACTIVE") return undefined;
  if (collectionStatus === "quota_full") return "overQuota";
  return phase === "COMPLETED" ? "completed" : "closed";
}
