import type { TimeSpent } from "../model/progress.js";
import { BookmarkStore, type Bookmark } from "./bookmark.js";
import { personalKey } from "./bookmarkKeys.js";
import { endingOf } from "./ending.js";
import type { Opened } from "./remote.js";

const NO_TOKEN = "";

/**
 * For the response of a personal link. The link opens it again, so a browser that others may use
 * keeps no token, and of the answers only what the server lacks.
 */
export class PersonalStore extends BookmarkStore {
  /** By the response, so that a link which replaces a withdrawn one finds what wasn't saved. */
  constructor(private readonly opened: Opened) {
    super(personalKey(opened.id));
  }

  /** What still holds of the bookmark: they may have gone on elsewhere since. */
  async resume(): Promise<Bookmark> {
    const { opened } = this;
    const kept = { ...(await this.read()), resumeToken: opened.resumeToken };
    if (endingOf(opened) && !(opened.canEdit && kept.isAmending)) this.write(null);
    if (kept.sequence === opened.sequence) return kept;
    return {
      ...kept,
      passedOver: undefined,
      typed: kept.unsaved && kept.typed,
      position: kept.position?.page === opened.currentPage ? kept.position : undefined,
    };
  }

  override write(bookmark: Bookmark | null): void {
    // That of a response which has ended is its token alone.
    if (!bookmark?.answers) super.write(null);
    else
      super.write({ ...bookmark, resumeToken: NO_TOKEN, answers: undefined, inDoubt: undefined });
  }

  override writeTime(_resumeToken: string, timeSpent: TimeSpent): void {
    super.writeTime(NO_TOKEN, timeSpent);
  }
}
