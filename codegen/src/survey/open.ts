import { FormgateError } from "../errors.js";
import { barrierTo, restoreSession, type Barrier } from "./availability.js";
import { BookmarkStore, type Bookmark } from "./bookmark.js";
import { hasOwnedBookmark, ownedKey, sharedKey } from "./bookmarkKeys.js";
import { carryOver } from "./carryOver.js";
import { endingOf } from "./ending.js";
import { openByToken, openPersonalLink } from "./openLink.js";
import type { Settings } from "./options.js";
import { openResponse, refusalOf, Remote, type Opened } from "./remote.js";

/** An opened response, and where the browser remembers it. */
export interface Visit {
  remote: Remote;
  store: BookmarkStore;
  /** The user whose response it is, on a private form. */
  ownerId?: string;
}

export type OpenedVisit = { kind: "opened"; bookmark: Bookmark } & Visit;

export type Opening =
  | OpenedVisit
  | ((Barrier | { kind: "testSignedOut" | "deadLink" | "notOpen" | "answered" }) & {
      hasKeptAnswers?: boolean;
    });

interface Found {
  store: BookmarkStore;
  bookmark: Bookmark | null;
  ownerId?: string;
}

/** Opens a link's response, resumes this person's, or begins one. */
export async function openForm(settings: Settings, { resumes = true } = {}): Promise<Opening> {
  const { client, isTest, linkToken } = settings;
  const token = settings.accessToken ?? settings.resumeToken;
  if (token !== undefined) return openByToken(settings, token);
  if (linkToken !== undefined) return openPersonalLink(settings, linkToken);
  const userId = isTest || hasOwnedBookmark(settings) ? await restoreSession(client) : undefined;
  if (isTest && !userId) return { kind: "testSignedOut" };
  const own = userId ? await find(ownedKey(settings, userId)) : undefined;
  const found = own?.bookmark ? { ...own, ownerId: userId } : await find(sharedKey(settings));
  return resumes && found.bookmark
    ? resume(settings, found, found.bookmark)
    : begin(settings, found);
}

async function find(key: string): Promise<Found> {
  const store = new BookmarkStore(key);
  return { store, bookmark: await store.read() };
}

async function begin(settings: Settings, found: Found): Promise<Opening> {
  const barrier = await barrierTo(settings);
  // Only opening shows whether a member has begun their one response in another browser.
  if (barrier && !(barrier.kind === "full" && barrier.limitOnePerPerson)) return barrier;
  const opened = await openResponse(settings).catch(refusalOf);
  if (opened instanceof FormgateError)
    return { kind: opened.code === "CLOSED" ? "formClosed" : "unavailable" };
  if (barrier && opened.phase === "PENDING") return barrier;
  return enter(settings, found, opened, { resumeToken: opened.resumeToken });
}

async function resume(settings: Settings, found: Found, bookmark: Bookmark): Promise<Opening> {
  const opened = await openResponse(settings, bookmark.resumeToken).catch(refusalOf);
  const hasAnswers = Object.keys(bookmark.answers ?? {}).length > 0;
  if (opened instanceof FormgateError) {
    if (opened.userErrors[0]?.path[0] === "formCode") {
      const barrier = (await barrierTo(settings)) ?? { kind: "unavailable" };
      return { ...barrier, hasKeptAnswers: hasAnswers };
    }
    if (opened.code === "NOT_FOUND") found.store.write(null);
    const isCarried = opened.code === "EXPIRED" && hasAnswers;
    const carried = isCarried && (await carryOver(settings, found.store, bookmark));
    return carried ? resume(settings, found, carried) : begin(settings, found);
  }
  // The form has become private, and nobody knows who gave these answers.
  if (opened.isPrivate && !found.ownerId) return begin(settings, found);
  if (opened.phase === "PENDING" && !bookmark.unsaved) {
    // Someone who only looked has nothing to finish, on an older version or on a full form.
    if (opened.isOutdated) return begin(settings, found);
    const barrier = await barrierTo(settings);
    if (barrier?.kind === "full") return barrier;
  }
  const { resumeToken } = opened;
  return enter(settings, found, opened, { ...bookmark, resumeToken, inDoubt: undefined });
}

function enter(settings: Settings, found: Found, opened: Opened, bookmark: Bookmark): Opening {
  const ownerId =
    found.ownerId ?? (opened.isPrivate ? settings.client.session.current?.user.id : undefined);
  if (opened.isPrivate && !ownerId) return { kind: "signedOut" };
  const isNewlyOwned = ownerId && !found.ownerId;
  const store = isNewlyOwned ? new BookmarkStore(ownedKey(settings, ownerId)) : found.store;
  const isOver = endingOf(opened) && !(opened.canEdit && bookmark.isAmending);
  store.claim(opened.id, isOver ? { resumeToken: opened.resumeToken } : bookmark);
  return { kind: "opened", remote: new Remote(settings, opened), store, ownerId, bookmark };
}
