import { OpenSubmissionDocument, unwrap, type Client } from "@formgate/client";
import type { SurveyModel } from "survey-core";
import type { JsonObject } from "../survey/json";
import { readBookmark, writeBookmark, type Bookmark } from "./bookmark";
import { forgetBookmarksOf, hasOwnedBookmark, ownedKey, sharedKey } from "./bookmarkKeys";
import { endingOf, type Ending } from "./ending";
import { isTest } from "./mode";
import { Saver } from "./saver";
import { ResponseSync } from "./sync";
import { WorkingCopy, type Opened } from "./workingCopy";

export type Opening =
  | {
      kind: "open";
      bookmarkKey: string;
      survey: SurveyModel;
      sync: ResponseSync;
      isResumed: boolean;
    }
  | { kind: Ending; bookmarkKey: string }
  | { kind: "unavailable" | "signedOut" | "testSignedOut" };

interface Found {
  bookmark: Bookmark | null;
  ownerId?: string;
}

const NOTHING: Found = { bookmark: null };

/** Resumes this person's response to a form, or begins one. */
export async function openForm(client: Client, formCode: string): Promise<Opening> {
  const session = (isTest || hasOwnedBookmark(formCode)) && (await client.session.refresh());
  if (isTest && !session) return { kind: "testSignedOut" };
  const own = session && readBookmark(ownedKey(formCode, session.user.id));
  return own
    ? openWith(client, formCode, { bookmark: own, ownerId: session.user.id })
    : openWith(client, formCode, { bookmark: readBookmark(sharedKey(formCode)) });
}

async function openWith(client: Client, formCode: string, found: Found): Promise<Opening> {
  const { bookmark } = found;
  const response = await openResponse(client, formCode, bookmark?.resumeToken);
  if (!response) return { kind: client.session.current ? "unavailable" : "signedOut" };

  const { resumeToken, phase, isPrivate } = response;
  const isSame = bookmark?.resumeToken === resumeToken;
  // The form has become private, and nobody knows who gave these answers.
  if (isSame && isPrivate && !found.ownerId) return openWith(client, formCode, NOTHING);
  const ending = endingOf(response);
  const kept: Bookmark = isSame && !ending ? bookmark : { resumeToken };
  if (phase === "PENDING" && response.isOutdated && !kept.unsaved && bookmark) {
    // Someone who only looked at an older version has nothing to finish on it.
    return openWith(client, formCode, { ...found, bookmark: null });
  }
  const ownerId = found.ownerId ?? (isPrivate ? client.session.current?.user.id : undefined);
  if (isPrivate && !ownerId) return { kind: "signedOut" };
  const bookmarkKey = ownerId ? ownedKey(formCode, ownerId) : sharedKey(formCode);
  writeBookmark(bookmarkKey, kept);
  if (ending) {
    if (ownerId) reloadWithout(client, ownerId);
    return { kind: ending, bookmarkKey };
  }

  const { locale } = response.definition as JsonObject;
  if (locale && locale !== "en") await import("survey-core/i18n");
  const copy = new WorkingCopy(bookmarkKey, response, kept);
  const sync = new ResponseSync(copy, new Saver(client, formCode, response, copy));
  if (ownerId) reloadWithout(client, ownerId, sync);
  return { kind: "open", bookmarkKey, survey: copy.survey, sync, isResumed: phase === "ACTIVE" };
}

/** Closes the page when its owner signs out or is replaced. A session that expires changes nothing. */
function reloadWithout(client: Client, ownerId: string, sync?: ResponseSync): void {
  client.session.onChange((session, { isSignOut }) => {
    if (!isSignOut && (!session || session.user.id === ownerId)) return;
    void sync?.leave();
    // This page may have written its bookmark since the tab that signed out dropped it.
    if (isSignOut) forgetBookmarksOf(ownerId);
    location.reload();
  });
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
