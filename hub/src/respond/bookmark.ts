import type { Edit } from "./edits";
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

export function readBookmark(key: string): Bookmark | null {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") as Bookmark | null;
  } catch {
    return null;
  }
}

/** Storage may be blocked or full. Answering still works: the server has every confirmed save. */
function store(key: string, bookmark: Bookmark | null): boolean {
  try {
    if (bookmark) localStorage.setItem(key, JSON.stringify(bookmark));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

export function writeBookmark(key: string, bookmark: Bookmark | null): void {
  if (store(key, bookmark) || !bookmark) return;
  const small = bookmark.unsaved?.filter(
    ({ value }) => JSON.stringify(value).length < SMALL_ANSWER_LENGTH,
  );
  if (store(key, { ...bookmark, unsaved: small })) return;
  // Older unsaved changes must go, or a reload would put them over newer answers.
  store(key, { ...bookmark, unsaved: undefined, typed: undefined });
}

export function startAgain(key: string): void {
  writeBookmark(key, null);
  location.reload();
}
