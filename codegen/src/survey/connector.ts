import { FormgateError } from "../errors.js";
import { uploadsFinished } from "../model/files.js";
import type { JsonObject } from "../model/json.js";
import type { Bookmark } from "./bookmark.js";
import { forgetBookmarksOf } from "./bookmarkKeys.js";
import type { Answering, ConnectedResponse, Connection, Reading, SaveState } from "./connection.js";
import { endingOf } from "./ending.js";
import type { Visit } from "./open.js";
import { hasToken } from "./options.js";
import { saveOnPageEvents } from "./pageEvents.js";
import { reviewModel } from "./review.js";
import { Saver } from "./saver.js";
import { ResponseSync } from "./sync.js";
import { trackVisit } from "./visits.js";
import { WorkingCopy } from "./workingCopy.js";

/** Makes the connections to one opened response, and ends them all together. */
export class Connector {
  private sync: ResponseSync | undefined;
  /** Ends the listeners and timers of the latest model that takes answers. */
  private attachment: AbortController | undefined;
  private readonly stopWatchingOwner: (() => void) | undefined;
  private isClosed = false;

  constructor(private readonly visit: Visit) {
    if (visit.ownerId) this.stopWatchingOwner = this.watchOwner(visit.ownerId);
  }

  async open(bookmark: Bookmark): Promise<Connection> {
    const { opened, settings } = this.visit.remote;
    const ending = endingOf(opened);
    if (opened.canEdit && (!ending || bookmark.isAmending)) return this.answering(bookmark);
    if (settings.accessToken !== undefined || !ending)
      return this.reading(opened.answers as JsonObject);
    const wasUnconfirmed = bookmark.finish !== undefined;
    return Object.assign(this.response(), { kind: "ended" as const, ending, wasUnconfirmed });
  }

  /** Sends what the bookmark has yet to, once, and tells how that went. */
  async send(bookmark: Bookmark): Promise<SaveState> {
    const sync = await this.attach(bookmark);
    while (sync.state.kind === "submitting")
      await new Promise((changed) => sync.subscribe(changed));
    if (!sync.isFinishing) await sync.settle();
    return sync.state;
  }

  close(): void {
    this.isClosed = true;
    this.visit.store.close();
    this.stopWatchingOwner?.();
    this.attachment?.abort();
  }

  /** Makes a model that saves itself, in place of any earlier one. */
  private async attach(bookmark: Bookmark): Promise<ResponseSync> {
    const { remote, store } = this.visit;
    const { settings } = remote;
    this.attachment?.abort();
    const { signal } = (this.attachment = new AbortController());
    const copy = new WorkingCopy(store, remote, bookmark, signal);
    await settings.prepare?.(copy.survey);
    this.requireOpen();
    const saver = new Saver(this.visit, copy, signal);
    const sync = (this.sync = new ResponseSync(copy, saver, settings, signal));
    saveOnPageEvents(sync, signal);
    return sync;
  }

  private async answering(bookmark: Bookmark): Promise<Answering> {
    const { remote } = this.visit;
    const { settings } = remote;
    const sync = await this.attach(bookmark);
    const { copy } = sync;
    const { survey, isAmending } = copy;
    if (!hasToken(settings)) trackVisit(() => remote.response.id, sync.signal);
    const { phase } = remote.opened;
    return withGetters(this.response(), {
      kind: "answering" as const,
      survey,
      get state() {
        return sync.state;
      },
      subscribe: sync.subscribe,
      isResumed: settings.accessToken === undefined && (phase === "ACTIVE" || phase === "LAPSED"),
      isAmending,
      get isKept() {
        return copy.isKept;
      },
      saveNow: sync.settle,
      saveAsNew: sync.startAnew,
      review: () => this.reading(survey.data as JsonObject, copy.variables),
    });
  }

  private async reading(answers: JsonObject, variables: JsonObject = {}): Promise<Reading> {
    const { remote } = this.visit;
    const survey = reviewModel(remote, answers, variables);
    await remote.settings.prepare?.(survey);
    return Object.assign(this.response(), {
      kind: "reading" as const,
      survey,
      hasArchive: Boolean(remote.opened.archiveUrl),
      archiveUrl: async () => (await remote.withFreshUrls()).archiveUrl,
    });
  }

  private response(): ConnectedResponse {
    const { remote, store } = this.visit;
    return {
      get submissionId() {
        return remote.response.id;
      },
      get resumeToken() {
        return remote.response.resumeToken;
      },
      get canEdit() {
        return remote.response.canEdit;
      },
      isSole: remote.isSole,
      amend: () => this.amend(),
      disconnect: async () => {
        await this.saveLast();
        this.close();
      },
      forget: async () => {
        await this.saveLast();
        store.drop();
        this.close();
      },
    };
  }

  private async saveLast(): Promise<void> {
    if (!this.sync) return;
    await uploadsFinished(this.sync.copy.survey);
    await this.sync.settle();
  }

  private async amend(): Promise<Connection> {
    // A second model would drop what the first has yet to send.
    if (this.sync && !this.sync.isOver)
      throw new FormgateError("INVALID", "The response is still being answered.");
    const { resumeToken, canEdit } = await this.visit.remote.reopen();
    this.requireOpen();
    const bookmark = { resumeToken, variables: this.sync?.copy.variables };
    return canEdit ? this.answering(bookmark) : this.open(bookmark);
  }

  private requireOpen(): void {
    if (this.isClosed) throw new FormgateError("INVALID", "The response was disconnected.");
  }

  /** Closes when the owner signs out or is replaced. A session that expires changes nothing. */
  private watchOwner(ownerId: string): () => void {
    const { client, onSignOut } = this.visit.remote.settings;
    return client.session.onChange((session, { isSignOut }) => {
      if (!isSignOut && (!session || session.user.id === ownerId)) return;
      this.close();
      // This page may have written its bookmark since the tab that signed out dropped it.
      if (isSignOut) forgetBookmarksOf(ownerId);
      onSignOut?.();
    });
  }
}

/** `Object.assign` would read each getter once, and copy its value. */
function withGetters<Base extends object, More extends object>(
  base: Base,
  more: More,
): Base & More {
  return Object.defineProperties(base, Object.getOwnPropertyDescriptors(more)) as Base & More;
}
