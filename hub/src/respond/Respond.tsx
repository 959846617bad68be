import type { Answering } from "@formgate/client/survey";
import { useEffect, useSyncExternalStore, type ReactNode } from "react";
import type { SurveyModel } from "survey-core";
import { SurveyView } from "../survey/SurveyView";
import { tellParent } from "./frame";
import { useTexts } from "./language";
import { LanguageSwitch } from "./LanguageSwitch";
import { isTest } from "./mode";
import { Notice } from "./Notice";
import { SaveStatus } from "./SaveStatus";
import { startAgain, type Show } from "./screens";
import { openListsInView } from "./visibleArea";

export function Respond({ connection, show }: { connection: Answering; show: Show }): ReactNode {
  const { survey, isResumed, isAmending, isSole } = connection;
  const texts = useTexts();
  const state = useSyncExternalStore(connection.subscribe, () => connection.state);
  useEffect(() => keepParentInformed(survey), [survey]);
  useEffect(() => openListsInView(survey), [survey]);
  useEffect(() => {
    if (state.kind === "submitted") tellParent({ type: "formgate:completed" });
    if (state.kind === "submitted" || state.kind === "ended")
      tellParent({ type: "formgate:scroll" });
  }, [state.kind]);

  if (state.kind === "ended")
    return <Notice kind={state.ending} response={connection} show={show} />;
  const isSubmitted = state.kind === "submitted";
  const isFinishing = state.kind === "submitting" || state.kind === "waiting";
  return (
    <>
      <main inert={isFinishing} className={isSubmitted ? "submitted" : undefined}>
        <div className="bar screen-only">
          {isTest && <p>{texts.test}</p>}
          {isAmending && !isSubmitted && <p>{texts.amending}</p>}
          {isResumed && !isSubmitted && (
            <p>
              {isSole ? texts.resumedOwn : texts.resumed}{" "}
              {!isSole && (
                <button onClick={() => startAgain(connection)}>{texts.startAgain}</button>
              )}
            </p>
          )}
          <LanguageSwitch survey={survey} />
        </div>
        <SurveyView survey={survey} />
        {isSubmitted && (
          <div className="actions afterwards screen-only">
            <button onClick={() => show(connection.review())}>{texts.review}</button>
            {connection.canEdit && (
              <button onClick={() => show(connection.amend())}>{texts.amend}</button>
            )}
          </div>
        )}
      </main>
      <SaveStatus state={state} connection={connection} />
    </>
  );
}

function keepParentInformed(survey: SurveyModel): () => void {
  const scroll = (): void => tellParent({ type: "formgate:scroll" });
  const events = [survey.onCurrentPageChanged, survey.onStarted];
  for (const event of events) event.add(scroll);
  return () => events.forEach((event) => event.remove(scroll));
}
