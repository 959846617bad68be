import type { JsonObject } from "../survey/json";

/** What this browser remembers of a response, so that a reload carries on where it left off. */
export interface Bookmark {
  resumeToken: string;
  /** Changes that the server has not confirmed. Null is a cleared answer. */
  unsaved?: { answers: JsonObject; currentPage: string | null };
}

// Browsers store about 5 MB for a site, which one photo can fill.
const SMALL_ANSWER_LENGTH = 100_000;

const keyFor = (formCode: string): string => `formgate:response:${formCode}`;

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
  if (store(formCode, bookmark) || !bookmark?.unsaved) return;
  const { resumeToken, unsaved } = bookmark;
  const small = Object.entries(unsaved.answers).filter(
    ([, value]) => JSON.stringify(value).length < SMALL_ANSWER_LENGTH,
  );
  if (store(formCode, { resumeToken, unsaved: { ...unsaved, answers: Object.fromEntries(small) } }))
    return;
  // Older unsaved changes must go, or a reload would put them over newer answers.
  store(formCode, { resumeToken });
}

export function startAgain(formCode: string): void {
  writeBookmark(formCode, null);
  location.reload();
}
