import type { JsonObject } from "../survey/json";

/** What this browser remembers of a response, so that a reload carries on where it left off. */
export interface Bookmark {
  resumeToken: string;
  /** Changes that the server has not confirmed. Null is a cleared answer. */
  unsaved?: { answers: JsonObject; currentPage: string | null };
}

const keyFor = (formCode: string): string => `formgate:response:${formCode}`;

export function readBookmark(formCode: string): Bookmark | null {
  try {
    return JSON.parse(localStorage.getItem(keyFor(formCode)) ?? "null") as Bookmark | null;
  } catch {
    return null;
  }
}

export function writeBookmark(formCode: string, bookmark: Bookmark | null): void {
  try {
    localStorage.setItem(keyFor(formCode), JSON.stringify(bookmark));
  } catch {
    // Storage is blocked or full. Answering still works, and the server has every confirmed save.
    // Older unsaved changes must go, or a reload would put them over newer answers.
    if (bookmark?.unsaved) writeBookmark(formCode, { resumeToken: bookmark.resumeToken });
  }
}
