import type { Edit } from "./edits";
import { isTest } from "./mode";
import type { Position, TimeSpent } from "./progress";
import type { TypedText } from "./typing";

/** What this browser remembers of a response, so that a reload carries on where it left off. */
export interface Bookmark {
  resumeToken: string;
  /** Changes that the server has not confirmed. */
  unsaved?: Edit[];
  typed?: TypedText;
  position?: Position;
  timeSpent?: TimeSpent;
}

// Browsers store about 5 MB for a site, which one photo can fill.
const SMALL_ANSWER_LENGTH = 100_000;

const keyFor = (formCode: string): string => `formgate:${isTest ? "test" : "response"}:${formCode}`;

export function readBookmark(formCode: string): Bookmark | null {
  try {
    return JSON.parse(localStorage.getItem(keyFor(formCode)) ?? "null") as Bookmark | null;
  } catch {
    return null;
  }
}

/** Storage may be blocked or full. Answering still works: the server has every confirmed save. */
function store(formCode: string, bookmark: Bookmark | null): boolean {
  try {
    localStorage.setItem(keyFor(formCode), JSON.stringify(bookmark));
    return true;
  } catch {
    return false;
  }
}

export function writeBookmark(formCode: string, bookmark: Bookmark | null): void {
  if (store(formCode, bookmark) || !bookmark) return;
  const small = bookmark.unsaved?.filter(
    ({ value }) => JSON.stringify(value).length < SMALL_ANSWER_LENGTH,
  );
  if (store(formCode, { ...bookmark, unsaved: small })) return;
  // Older unsaved changes must go, or a reload would put them over newer answers.
  store(formCode, { ...bookmark, unsaved: undefined, typed: undefined });
}

export function startAgain(formCode: string): void {
  writeBookmark(formCode, null);
  location.reload();
}
