import type { SummaryQuery } from "@formgate/client";
import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import { formatCount } from "../../ui/format";
import { CountAll } from "../filters/CountAll";
import type { Exploration } from "../submissions/Explorer";

/** Says which responses the questions' figures describe, where that isn't all the completed. */
export function WhoCounts({
  summary,
  address,
  onChange,
}: Exploration & { summary: SummaryQuery["summary"] }): ReactNode {
  const { responseCount, completedCount, includedCount, leftOut, invalidValueCount } = summary;
  const others = responseCount - completedCount;
  if (others === 0) return null;
  const statuses = leftOut.map(({ label, count }) => `${label}: ${count.toLocaleString()}`);
  return (
    <Alert color="gray" role="note">
      {leftOut.length > 0 ? (
        <>
          The figures below count <b>{formatCount(includedCount, "completed response")}</b>, and
          leave out {others.toLocaleString()} ({statuses.join(", ")}).
        </>
      ) : (
        <>
          The figures below count <b>{formatCount(includedCount, "response")}</b>, including{" "}
          {others.toLocaleString()} not completed.
          {invalidValueCount > 0 &&
            ` They leave out ${formatCount(invalidValueCount, "value")} that the form's rules refuse.`}
        </>
      )}
      <CountAll address={address} onChange={onChange} />
    </Alert>
  );
}
