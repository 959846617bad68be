import {
  backoff,
  FormgateError,
  OpenSubmissionDocument,
  SaveSubmissionDocument,
  unwrap,
  type Client,
  type ResponseFieldsFragment,
  type SaveSubmissionInput,
  type UserError,
} from "@formgate/client";
import type { CompletingEvent, SurveyModel } from "survey-core";
import type { JsonObject } from "../survey/json";
import { writeBookmark } from "./bookmark";
import { dropHiddenAnswers, refuseLargestFile, showInPlace } from "./objections";

export type SyncState =
  | { kind: "untouched" | "saving" | "saved" | "retrying" | "submitting" | "submitted" }
  /** The response was finished or closed by something other than this page's last request. */
  | { kind: "completed" | "closed" }
  /** The server kept the answers as a partial. `unplaced` are errors that no question shows. */
  | { kind: "invalid"; unplaced: UserError[] }
  | { kind: "saveRefused" | "submitFailed"; error: FormgateError };

// A pause in typing, and the longest that steady typing can put a save off.
const PAUSE_MS = 800;
const LONGEST_WAIT_MS = 5_000;
// A stalled connection must not hold back later saves for ever; large files need time, though.
const TIMEOUT_MS = 120_000;

/** Keeps a SurveyJS model and its submission in step: autosave, then completion. */
export class ResponseSync {
  state: SyncState = { kind: "untouched" };

  private readonly listeners = new Set<() => void>();
  /** Counts changes, so that a reply confirms only those that its request carried. */
  private clock = 0;
  private confirmed = 0;
  private readonly changedAt = new Map<string, number>();
  private failures = 0;
  private timer: number | undefined;
  private deadline: number | undefined;
  private inFlight: Promise<void> | undefined;
  private isCompleting = false;
  private lastCompletion: { input: string; key: string } | undefined;

  constructor(
    private readonly client: Client,
    private readonly formCode: string,
    private response: ResponseFieldsFragment,
    private readonly survey: SurveyModel,
  ) {
    survey.onValueChanged.add((_, { name }) => this.noteChange(name));
    survey.onCurrentPageChanged.add(() => this.noteChange());
    survey.onCompleting.add((_, options) => this.complete(options));
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Saves now, unless nothing changed or a save is under way. */
  readonly flush = (): void => {
    clearTimeout(this.timer);
    this.deadline = undefined;
    if (this.inFlight || this.isCompleting || this.confirmed === this.clock) return;
    this.inFlight = this.autosave().finally(() => (this.inFlight = undefined));
  };

  /** Saves what it can, and then no longer writes the bookmark. */
  async leave(): Promise<void> {
    this.flush();
    this.isCompleting = true;
    await this.inFlight;
  }

  private noteChange(name?: string): void {
    if (this.isCompleting) return;
    this.clock += 1;
    if (name) this.changedAt.set(name, this.clock);
    this.remember();
    // While saves fail, their backoff sets the pace.
    if (this.state.kind === "retrying") return;
    this.report({ kind: "saving" });
    this.deadline ??= Date.now() + LONGEST_WAIT_MS;
    this.flushIn(Math.min(PAUSE_MS, this.deadline - Date.now()));
  }

  private flushIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(this.flush, milliseconds);
  }

  private async autosave(): Promise<void> {
    try {
      do await this.save(false);
      while (this.confirmed < this.clock && document.hidden);
      this.failures = 0;
      if (this.confirmed < this.clock) this.flushIn(PAUSE_MS);
      if (!this.isCompleting && this.state.kind !== "invalid")
        this.report({ kind: this.confirmed < this.clock ? "saving" : "saved" });
    } catch (error) {
      if (!(error instanceof FormgateError)) throw error;
      if (this.isCompleting) return;
      if (error.isTransient) {
        this.report({ kind: "retrying" });
        this.flushIn(backoff(++this.failures));
      } else if (!this.shedFile(error)) {
        this.report(this.ending() ?? { kind: "saveRefused", error });
      }
    }
  }

  /** Holds SurveyJS on the last page until the server has accepted the answers. */
  private async complete(options: CompletingEvent): Promise<void> {
    options.allow = false;
    if (this.isCompleting) return;
    this.isCompleting = true;
    this.report({ kind: "submitting" });
    await this.inFlight;

    const everything: unknown = this.survey.data;
    dropHiddenAnswers(this.survey);
    try {
      await this.save(true);
      options.allow = true;
      this.report({ kind: "submitted" });
    } catch (error) {
      if (!(error instanceof FormgateError)) throw error;
      this.survey.mergeData(everything);
      this.isCompleting = false;
      if (error.userErrors[0]?.path[0] === "answers") {
        this.report({ kind: "invalid", unplaced: showInPlace(this.survey, error.userErrors) });
      } else if (!this.shedFile(error)) {
        this.report(this.ending() ?? { kind: "submitFailed", error });
      }
      if (!error.isTransient) this.flush();
    }
  }

  /** One file that is too large must not keep every other answer from being saved. */
  private shedFile({ code }: FormgateError): boolean {
    if (code !== "LIMIT_EXCEEDED") return false;
    this.report({ kind: "saving" });
    return refuseLargestFile(this.survey, Object.keys(this.unsavedAnswers()));
  }

  private async save(complete: boolean): Promise<void> {
    const clock = this.clock;
    const input: SaveSubmissionInput = {
      formCode: this.formCode,
      resumeToken: this.response.resumeToken,
      answers: this.survey.data,
      currentPage: this.currentPage(),
      sequence: this.response.sequence + 1,
      complete,
    };
    if (complete) input.idempotencyKey = this.keyFor(input);
    const { saveSubmission } = await this.client.request(
      SaveSubmissionDocument,
      { input },
      { keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) },
    );

    const { response, errors } = saveSubmission;
    const isBehind =
      errors[0]?.code === "CONFLICT" && response && response.sequence > this.response.sequence;
    if (isBehind) await this.catchUp();
    else this.response = response ?? this.response;
    if (isBehind && !this.ending()) return this.save(complete);
    unwrap(saveSubmission, "response");
    this.confirmed = clock;
    this.remember();
  }

  /** Takes over what another tab saved, except where this one has a newer answer. */
  private async catchUp(): Promise<void> {
    const { openSubmission } = await this.client.request(OpenSubmissionDocument, {
      input: { formCode: this.formCode, resumeToken: this.response.resumeToken },
    });
    const response = unwrap(openSubmission, "response");
    const theirs = response.answers as JsonObject;
    this.response = response;
    this.survey.data = Object.fromEntries(
      Object.entries({ ...theirs, ...this.unsavedAnswers() }).filter(([, value]) => value !== null),
    );
  }

  /** A repeat of the same completion keeps its key, so the server replays its first reply. */
  private keyFor(input: SaveSubmissionInput): string {
    const serialized = JSON.stringify(input);
    if (this.lastCompletion?.input !== serialized) {
      // crypto.randomUUID is missing on plain http.
      const bytes = crypto.getRandomValues(new Uint8Array(20));
      const key = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
      this.lastCompletion = { input: serialized, key };
    }
    return this.lastCompletion.key;
  }

  private ending(): SyncState | undefined {
    const { phase } = this.response;
    if (phase === "PENDING" || phase === "ACTIVE") return undefined;
    return { kind: phase === "COMPLETED" ? "completed" : "closed" };
  }

  private currentPage(): string | null {
    if (this.survey.state === "starting") return null;
    return (this.survey.currentPage as { name: string } | null)?.name ?? null;
  }

  private unsavedAnswers(): JsonObject {
    const names = [...this.changedAt].filter(([, at]) => at > this.confirmed);
    return Object.fromEntries(names.map(([name]) => [name, this.survey.getValue(name) ?? null]));
  }

  private remember(): void {
    const unsaved =
      this.confirmed < this.clock
        ? { answers: this.unsavedAnswers(), currentPage: this.currentPage() }
        : undefined;
    writeBookmark(this.formCode, { resumeToken: this.response.resumeToken, unsaved });
  }

  private report(state: SyncState): void {
    this.state = state;
    for (const listener of this.listeners) listener();
  }
}
