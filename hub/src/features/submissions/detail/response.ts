import type { SubmissionQuery } from "@formgate/client";

/** A submission with all that the Hub reads of it. */
export type FullResponse = NonNullable<SubmissionQuery["submission"]>;
