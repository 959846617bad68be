import { SubmissionCountDocument, type SubmissionPhase } from "@formgate/client";
import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { formatCount } from "../../ui/format";
import { namesPhases, type Selection } from "../filters/address";

const COMPLETED: SubmissionPhase = "COMPLETED";

/** Says which responses an export will hold. */
export function ExportScope({
  formId,
  selection,
  isFiles,
  children,
}: {
  formId: string;
  selection: Selection;
  isFiles: boolean;
  /** Shown where some of the responses are not completed. */
  children: ReactNode;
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

  const shown = all.data.submissions.totalCount;
  const takesCompleted = filter.phases?.includes(COMPLETED) ?? true;
  const finished = takesCompleted ? completed.data.submissions.totalCount : 0;
  const others = (shown - finished).toLocaleString();
  const takesOthers = namesPhases(filter) && shown > finished;
  const total = takesOthers ? shown : finished;
  return (
    <Alert color={total > 0 ? "pine" : "yellow"} role="status">
      Exports the {isFiles && "files of the "}
      <b>{formatCount(total, takesOthers ? "response" : "completed response")}</b> that the filters
      show
      {shown > finished &&
        (takesOthers
          ? `, including ${others} not completed`
          : `, and leaves out ${others} not completed`)}
      . {filter.tests === "INCLUDE" && "Tests are included."}
      {filter.tests === "ONLY" && "Only tests are included."}
      {shown > finished && children}
    </Alert>
  );
}
