import { createClient } from "../client.js";
import { SaveSubmissionDocument } from "../generated/operations.js";
import type { SaveSubmissionInput } from "../generated/schema.js";
import type { Bookmark, BookmarkStore } from "./bookmark.js";
import { withoutInlineFiles } from "./inlineFiles.js";
import type { Settings } from "./options.js";
import { randomKey } from "../model/random.js";

/**
 * Goes on from an expired token, which can't read its response but can save this browser's copy
 * into it, and so gets a new token. Null if the server refuses.
 */
export async function carryOver(
  settings: Settings,
  store: BookmarkStore,
  bookmark: Bookmark,
): Promise<Bookmark | null> {
  const { resumeToken, answers = {}, position, sequence = 0, inDoubt } = bookmark;
  const input: SaveSubmissionInput = inDoubt ?? {
    formCode: settings.formCode,
    resumeToken,
    answers: withoutInlineFiles(answers),
    currentPage: position?.page,
    sequence: sequence + 1,
    idempotencyKey: randomKey(),
  };
  store.write({ ...bookmark, inDoubt: input });
  // A member's own token doesn't expire, so these answers mustn't go to whoever is signed in.
  const anonymous = createClient({ url: settings.client.url });
  const { saveSubmission } = await anonymous.request(SaveSubmissionDocument, { input });
  const { response } = saveSubmission;
  if (!response)
    return inDoubt ? carryOver(settings, store, { ...bookmark, inDoubt: undefined }) : null;

  // The save may have been an older one, or have lacked files, so all answers count as unsaved.
  const all = Object.entries(answers).map(([name, value]) => ({ path: [name], value }));
  const carried: Bookmark = {
    ...bookmark,
    resumeToken: response.resumeToken,
    formerToken: resumeToken,
    unsaved: [...(bookmark.unsaved ?? []), ...all],
    inDoubt: undefined,
  };
  store.write(carried);
  return carried;
}
