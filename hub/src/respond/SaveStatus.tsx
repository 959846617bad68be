import type { ReactNode } from "react";
import type { SurveyModel } from "survey-core";
import { questionAt } from "../survey/places";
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
  if (state.kind === "invalid") {
    return (
      <div role="alert" className="save-problem">
        <strong>Some answers need another look. They are saved, but not yet sent.</strong>
        {state.errors.map(({ path: [, ...path], message }, index) => {
          const about = questionAt(survey, path)?.processedTitle ?? path[0];
          return <span key={index}>{about ? `${about}: ${message}` : message}</span>;
        })}
      </div>
    );
  }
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
      <span>{error.message}</span>
      {kind === "submitFailed" && error.isTransient && (
        <button onClick={() => survey.doComplete()}>Send again</button>
      )}
    </div>
  );
}
