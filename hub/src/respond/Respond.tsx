import { useEffect, useSyncExternalStore, type ReactNode } from "react";
import type { SurveyModel } from "survey-core";
import { SurveyView } from "../survey/SurveyView";
import { startAgain } from "./bookmark";
import { isTest } from "./mode";
import { Notice } from "./Notice";
import { SaveStatus } from "./SaveStatus";
import type { ResponseSync } from "./sync";

interface Props {
  bookmarkKey: string;
  survey: SurveyModel;
  sync: ResponseSync;
  isResumed: boolean;
}

export function Respond({ bookmarkKey, survey, sync, isResumed }: Props): ReactNode {
  const state = useSyncExternalStore(sync.subscribe, () => sync.state);

  useEffect(() => {
    const listening = new AbortController();
    const leave = (): void => {
      // Masked inputs and the comments on choices can be read only once they lose focus.
      (document.activeElement as HTMLElement | null)?.blur();
      sync.flush();
    };
    // Phones may discard a hidden page without any further event.
    document.addEventListener("visibilitychange", sync.flush, { signal: listening.signal });
    addEventListener("pagehide", leave, { signal: listening.signal });
    addEventListener("online", sync.flush, { signal: listening.signal });
    return () => listening.abort();
  }, [sync]);

  if (state.kind === "ended") return <Notice kind={state.ending} bookmarkKey={bookmarkKey} />;
  return (
    <>
      <main inert={state.kind === "submitting"}>
        {isTest && <p className="resumed">This is a test. The results leave it out.</p>}
        {isResumed && state.kind !== "submitted" && (
          <p className="resumed">
            This browser has earlier answers, which are filled in.{" "}
            <button onClick={() => void sync.leave().then(() => startAgain(bookmarkKey))}>
              Start a new response
            </button>
          </p>
        )}
        <SurveyView survey={survey} />
      </main>
      <SaveStatus state={state} survey={survey} />
    </>
  );
}
