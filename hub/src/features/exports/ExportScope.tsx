import { SubmissionCountDocument, type SubmissionPhase } from "@formgate/client";
import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { formatCount } from "../../ui/format";
import type { Selection } from "../filters/address";

const COMPLETED: SubmissionPhase = "COMPLETED";

/** Says which responses an export will hold. */
export function ExportScope({
  formId,
  selection,
  isFiles,
}: {
  formId: string;
  selection: Selection;
  isFiles: boolean;
}): ReactNode {
  const { search, filter } = selection;
  const all = useLoad(SubmissionCountDocument, { formId, search, filter });
  const completed = useLoad(SubmissionCountDocument, {
    formId,
    search,
    filter: { ...filter, phases: [COMPLETED] },
  });
  const error = all.error ?? completed.error;
  if (error) return <ErrorAlert error={error} />;
  if (!all.data || !completed.data)
    return (
      <Alert color="gray" role="status">
        Counting the responses…
      </Alert>
    );

  const total = all.data.submissions.totalCount;
  const takesCompleted = filter.phases?.includes(COMPLETED) ?? true;
  const unfinished = total - (takesCompleted ? completed.data.submissions.totalCount : 0);
  return (
    <Alert color={total > 0 ? "pine" : "yellow"} role="status">
      Exports the {isFiles && "files of the "}
      <b>{formatCount(total, "response")}</b> that the filters show.{" "}
      {unfinished > 0
        ? `That includes ${formatCount(unfinished, "unfinished one")}.`
        : total > 0 && "None is unfinished."}{" "}
      {filter.tests === "INCLUDE" && "Tests are included."}
      {filter.tests === "ONLY" && "Only tests are included."}
    </Alert>
  );
}
