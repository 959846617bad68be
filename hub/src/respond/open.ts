import { OpenSubmissionDocument, unwrap, type Client } from "@formgate/client";
import type { SurveyModel } from "survey-core";
import type { JsonObject } from "../survey/json";
import { readBookmark, writeBookmark, type Bookmark } from "./bookmark";
import { isTest } from "./mode";
import { Saver } from "./saver";
import { ResponseSync } from "./sync";
import { WorkingCopy, type Opened } from "./workingCopy";

export type Opening =
  | { kind: "open"; survey: SurveyModel; sync: ResponseSync; isResumed: boolean }
  | { kind: "unavailable" | "completed" | "closed" | "signedOut" };

/** Resumes this browser's response to a form, or begins one. */
export async function openForm(
  client: Client,
  formCode: string,
  bookmark = readBookmark(formCode),
): Promise<Opening> {
  if (isTest && !client.session.current && !(await client.session.refresh()))
    return { kind: "signedOut" };
  const response = await openResponse(client, formCode, bookmark?.resumeToken);
  if (!response) return { kind: "unavailable" };

  const { resumeToken, phase } = response;
  const isOpen = phase === "PENDING" || phase === "ACTIVE";
  const kept: Bookmark =
    isOpen && bookmark?.resumeToken === resumeToken ? bookmark : { resumeToken };
  if (phase === "PENDING" && response.isOutdated && !kept.unsaved && bookmark) {
    // Someone who only looked at an older version has nothing to finish on it.
    return openForm(client, formCode, null);
  }
  writeBookmark(formCode, kept);
  if (!isOpen) return { kind: phase === "COMPLETED" ? "completed" : "closed" };

  const { locale } = response.definition as JsonObject;
  if (locale && locale !== "en") await import("survey-core/i18n");
  const copy = new WorkingCopy(formCode, response, kept);
  const sync = new ResponseSync(copy, new Saver(client, formCode, response, copy));
  return { kind: "open", survey: copy.survey, sync, isResumed: phase === "ACTIVE" };
}

async function openResponse(
  client: Client,
  formCode: string,
  resumeToken?: string,
): Promise<Opened | null> {
  const { openSubmission } = await client.request(OpenSubmissionDocument, {
    input: { formCode, resumeToken, isTest },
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
