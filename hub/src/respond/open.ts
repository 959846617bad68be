import {
  OpenSubmissionDocument,
  unwrap,
  type Client,
  type OpenSubmissionMutation,
} from "@formgate/client";
import type { Question, SurveyModel } from "survey-core";
import type { JsonObject } from "../survey/json";
import { createSurvey } from "../survey/model";
import { readBookmark, writeBookmark } from "./bookmark";
import { ResponseSync } from "./sync";

export type Opening =
  | { kind: "open"; survey: SurveyModel; sync: ResponseSync; isResumed: boolean }
  | { kind: "unavailable" | "completed" | "closed" };

type Opened = NonNullable<OpenSubmissionMutation["openSubmission"]["response"]>;

/** Resumes this browser's response to a form, or begins one. */
export async function openForm(
  client: Client,
  formCode: string,
  bookmark = readBookmark(formCode),
): Promise<Opening> {
  const response = await openResponse(client, formCode, bookmark?.resumeToken);
  if (!response) return { kind: "unavailable" };

  const { resumeToken, phase } = response;
  const isOpen = phase === "PENDING" || phase === "ACTIVE";
  const unsaved = isOpen && resumeToken === bookmark?.resumeToken ? bookmark.unsaved : undefined;
  if (phase === "PENDING" && response.isOutdated && !unsaved && bookmark) {
    // Someone who only looked at an older version has nothing to finish on it.
    return openForm(client, formCode, null);
  }
  writeBookmark(formCode, { resumeToken, unsaved });
  if (!isOpen) return { kind: phase === "COMPLETED" ? "completed" : "closed" };

  const survey = await restoreSurvey(response);
  const sync = new ResponseSync(client, formCode, response, survey);
  for (const [name, value] of Object.entries(unsaved?.answers ?? {})) answer(survey, name, value);
  turnTo(survey, unsaved?.currentPage ?? response.currentPage);
  return { kind: "open", survey, sync, isResumed: phase === "ACTIVE" };
}

async function openResponse(
  client: Client,
  formCode: string,
  resumeToken?: string,
): Promise<Opened | null> {
  const { openSubmission } = await client.request(OpenSubmissionDocument, {
    input: { formCode, resumeToken },
  });
  const missing = openSubmission.errors.find(({ code }) => code === "NOT_FOUND")?.path[0];
  if (missing === "resumeToken" && resumeToken) return openResponse(client, formCode);
  if (missing === "formCode") {
    // A private form opens for those who are signed in to its tenant's Hub.
    const hasSignedIn = !client.session.current && (await client.session.refresh());
    return hasSignedIn ? openResponse(client, formCode, resumeToken) : null;
  }
  return unwrap(openSubmission, "response");
}

async function restoreSurvey(response: Opened): Promise<SurveyModel> {
  const definition = response.definition as JsonObject;
  if (definition.locale && definition.locale !== "en") await import("survey-core/i18n");

  // By default SurveyJS reports text only on leaving its field, too late to save a long answer.
  const survey = createSurvey({ textUpdateMode: "onTyping", ...definition });
  for (const [name, value] of Object.entries(response.variables as JsonObject)) {
    survey.setVariable(name, value);
  }
  // Default values stand until the first save; after it, a missing answer was cleared on purpose.
  if (response.phase === "PENDING") survey.mergeData(response.answers);
  else survey.data = response.answers;
  return survey;
}

/** setValue would store a comment without showing it. */
function answer(survey: SurveyModel, name: string, value: unknown): void {
  const question = survey.getQuestionByValueName(name) as Question | null;
  if (name.endsWith(survey.commentSuffix) && !question)
    survey.setComment(name.slice(0, -survey.commentSuffix.length), (value as string | null) ?? "");
  else survey.setValue(name, value);
}

function turnTo(survey: SurveyModel, pageName: string | null): void {
  const page = survey.visiblePages.find(({ name }) => name === pageName);
  if (!page) return;
  if (survey.state === "starting") survey.start();
  survey.currentPage = page;
}
