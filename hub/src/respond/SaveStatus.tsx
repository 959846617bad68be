import type { ReactNode } from "react";
import type { SurveyModel } from "survey-core";
import type { SyncState } from "./sync";

const LABELS: Partial<Record<SyncState["kind"], string>> = {
  saving: "Saving…",
  saved: "Saved",
  retrying: "Not saved yet. Trying again…",
  submitting: "Sending…",
};

export function SaveStatus({
  state,
  survey,
}: {
  state: SyncState;
  survey: SurveyModel;
}): ReactNode {
  if (!("error" in state)) {
    return (
      <p role="status" className="save-status" data-state={state.kind}>
        {LABELS[state.kind]}
      </p>
    );
  }
  const { error, kind } = state;
  return (
    <div role="alert" className="save-problem">
      <strong>
        Your answers were not {kind === "submitFailed" ? "sent" : "saved"}, but they are still here.
      </strong>
      {error.userErrors.length === 0 && <span>{error.message}</span>}
      {error.userErrors.map(({ path: [field, name], message }, index) => {
        const question = field === "answers" && name ? survey.getQuestionByValueName(name) : null;
        return (
          <span key={index}>{question ? `${question.processedTitle}: ${message}` : message}</span>
        );
      })}
      {kind === "submitFailed" && error.isTransient && (
        <button onClick={() => survey.doComplete()}>Send again</button>
      )}
    </div>
  );
}
