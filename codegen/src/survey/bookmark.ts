import type { SaveSubmissionInput } from "../generated/schema.js";
import type { Edit } from "../model/edits.js";
import { isJsonObject, type JsonObject } from "../model/json.js";
import type { Position, TimeSpent } from "../model/progress.js";
import { dropShelf, readShelf, writeShelf, type Shelf } from "./fileShelf.js";
import { randomKey } from "../model/random.js";
import type { PassedOver } from "./route.js";
import type { TypedText } from "./typing.js";

/** The two ways in which a save ends a response. */
export type Finish = "complete" | "screenOut";

/** What this browser remembers of a response, so that a reload carries on where it left off. */
export interface Bookmark {
  /** Of the response that it was first written for. The store sets it. */
  responseId?: string;
  resumeToken: string;
  /** The expired token that this one took over from, which another tab may still hold. */
  formerToken?: string;
  sequence?: number;
  /** All of them, since an expired token no longer opens the server's. */
  answers?: JsonObject;
  /** Changes that the server has not confirmed. */
  unsaved?: Edit[];
  /** A save that may have arrived, and that would make a second response under another key. */
  inDoubt?: SaveSubmissionInput;
  /** The respondent has finished, and the server has yet to hear of it. */
  finish?: Finish;
  /** With `finish`: the host page's, which it may set too late for a completion sent on loading. */
  variables?: JsonObject;
  passedOver?: PassedOver[];
  /** The changes are to a completed response. */
  isAmending?: boolean;
  typed?: TypedText;
  position?: Position;
  timeSpent?: TimeSpent;
}

const SHELVED_LENGTH = 50_000;
const MARK = "formgate-shelved:";

/** Storage may be blocked or full. Answering still works: the server has every confirmed save. */
export class BookmarkStore {
  private responseId: string | undefined;
  private isWritten = false;
  private isShelved = true;
  private isClosed = false;
  /** By data URI. */
  private marks = new Map<string, string>();

  /** Without a key, it keeps nothing. */
  constructor(private readonly key?: string) {}

  /** Whether a reload would find all that was last written. */
  get isKept(): boolean {
    return this.isWritten && this.isShelved && !this.isTaken;
  }

  async read(): Promise<Bookmark | null> {
    const text = this.text();
    if (!this.key || !text?.includes(MARK)) return parse(text);
    const shelf = await readShelf(this.key);
    this.marks = new Map([...shelf].map(([mark, file]) => [file, mark]));
    return parse(text, (_, part) => unshelved(part, shelf));
  }

  /** Another store of the same bookmark, which can be closed apart from this one. */
  async reopened(): Promise<BookmarkStore> {
    const store = new BookmarkStore(this.key);
    store.responseId = this.responseId;
    await store.read();
    return store;
  }

  /** Writes this response's bookmark, in place of any other's. */
  claim(responseId: string, bookmark: Bookmark): void {
    this.responseId = responseId;
    if (this.isTaken) this.store(null);
    this.write(bookmark);
  }

  write(bookmark: Bookmark | null): void {
    if (!this.key || this.isClosed || this.isTaken) return;
    const { responseId } = this;
    const marks = new Map<string, string>();
    const text = JSON.stringify({ ...bookmark, responseId }, (_, part: unknown) => {
      if (typeof part !== "string" || part.length < SHELVED_LENGTH || !part.startsWith("data:"))
        return part;
      marks.set(part, marks.get(part) ?? this.marks.get(part) ?? MARK + randomKey());
      return marks.get(part);
    });
    this.shelve(this.key, marks);
    this.isWritten = this.store(bookmark && text);
    // Older unsaved changes must go, or a reload would put them over newer answers.
    if (!this.isWritten && bookmark)
      this.store(JSON.stringify({ responseId, resumeToken: bookmark.resumeToken }));
  }

  /** An idle tab's clock must not write over what a busy one has put in the bookmark. */
  writeTime(resumeToken: string, timeSpent: TimeSpent): void {
    const bookmark = parse(this.text());
    if (bookmark?.resumeToken === resumeToken && !this.isClosed)
      this.store(JSON.stringify({ ...bookmark, timeSpent }));
  }

  onWriteElsewhere(listener: (bookmark: Bookmark) => void, signal: AbortSignal): void {
    addEventListener(
      "storage",
      ({ key, newValue }) => {
        const bookmark = key === this.key ? parse(newValue) : null;
        if (bookmark) listener(bookmark);
      },
      { signal },
    );
  }

  /** Also once the store is closed. */
  drop(): void {
    if (this.isTaken) return;
    this.store(null);
    if (this.key && this.marks.size > 0) dropShelf(this.key);
  }

  /** From here on, the bookmark is left alone. */
  close(): void {
    this.isClosed = true;
  }

  /** Another tab has begun a new response, whose bookmark a tab left open must not replace. */
  private get isTaken(): boolean {
    const holder = this.responseId && parse(this.text())?.responseId;
    return Boolean(holder) && holder !== this.responseId;
  }

  private shelve(key: string, marks: Map<string, string>): void {
    const before = this.marks;
    this.marks = marks;
    if (marks.size === before.size && [...marks.keys()].every((file) => before.has(file))) return;
    this.isShelved = true;
    if (marks.size === 0) dropShelf(key);
    else {
      const shelf = new Map([...marks].map(([file, mark]) => [mark, file]));
      writeShelf(key, shelf).catch(() => (this.isShelved = false));
    }
  }

  private text(): string | null {
    try {
      return this.key ? localStorage.getItem(this.key) : null;
    } catch {
      return null;
    }
  }

  private store(text: string | null): boolean {
    if (!this.key) return false;
    try {
      if (text) localStorage.setItem(this.key, text);
      else localStorage.removeItem(this.key);
      return true;
    } catch {
      return false;
    }
  }
}

function parse(
  text: string | null,
  reviver?: (key: string, part: unknown) => unknown,
): Bookmark | null {
  try {
    return JSON.parse(text ?? "null", reviver) as Bookmark | null;
  } catch {
    return null;
  }
}

/** A file that is missing from the shelf is left out of its answer. */
function unshelved(part: unknown, shelf: Shelf): unknown {
  if (typeof part === "string" && part.startsWith(MARK)) return shelf.get(part) ?? null;
  if (!Array.isArray(part)) return part;
  return part.filter((item) => !isJsonObject(item) || item.content !== null);
}
