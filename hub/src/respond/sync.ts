import { backoff, FormgateError, type UserError } from "@formgate/client";
import type { CompletingEvent } from "survey-core";
import type { Ending } from "./ending";
import { refuseLargestFile, showInPlace } from "./objections";
import type { Saver } from "./saver";
import type { WorkingCopy } from "./workingCopy";

export type SyncState =
  | { kind: "untouched" | "saving" | "saved" | "retrying" | "submitting" | "submitted" }
  /** The response was over a quota, or was finished or closed elsewhere. */
  | { kind: "ended"; ending: Ending }
  /** The server kept the answers as a partial. */
  | { kind: "invalid"; errors: readonly UserError[] }
  | { kind: "saveRefused" | "submitFailed"; error: FormgateError };

// A pause in typing, and the longest that steady typing can put a save off.
const PAUSE_MS = 800;
const LONGEST_WAIT_MS = 5_000;

/** Decides when to save, and tells the respondent how it went. */
export class ResponseSync {
  state: SyncState = { kind: "untouched" };

  private readonly listeners = new Set<() => void>();
  private failures = 0;
  private timer: number | undefined;
  private deadline: number | undefined;
  private inFlight: Promise<void> | undefined;

  constructor(
    private readonly copy: WorkingCopy,
    private readonly saver: Saver,
  ) {
    copy.onChange = (what) => this.schedule(what);
    copy.survey.onCompleting.add((_, options) => this.complete(options));
    if (!copy.isSaved) this.schedule("answers");
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Saves now, unless nothing changed or a save is under way. */
  readonly flush = (): void => {
    clearTimeout(this.timer);
    this.deadline = undefined;
    if (this.inFlight || this.isCompleting || this.copy.isSaved) return;
    this.inFlight = this.autosave().finally(() => (this.inFlight = undefined));
  };

  /** Saves what it can, and then no longer writes the bookmark. */
  async leave(): Promise<void> {
    this.flush();
    this.copy.close();
    await this.inFlight;
  }

  private get isCompleting(): boolean {
    return this.state.kind === "submitting" || this.state.kind === "submitted";
  }

  private schedule(changed: "answers" | "position"): void {
    // While saves fail, their backoff sets the pace.
    if (this.isCompleting || this.state.kind === "retrying") return;
    // The list of errors stays while the respondent looks for them.
    if (changed === "answers" || this.state.kind !== "invalid") this.report({ kind: "saving" });
    this.deadline ??= Date.now() + LONGEST_WAIT_MS;
    this.flushIn(Math.min(PAUSE_MS, this.deadline - Date.now()));
  }

  private flushIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(this.flush, milliseconds);
  }

  private async autosave(): Promise<void> {
    try {
      do await this.saver.save({ complete: false });
      while (!this.copy.isSaved && document.hidden);
      this.failures = 0;
      if (!this.copy.isSaved) this.flushIn(PAUSE_MS);
      if (!this.isCompleting && !["invalid", "submitFailed"].includes(this.state.kind))
        this.report({ kind: this.copy.isSaved ? "saved" : "saving" });
    } catch (error) {
      if (!(error instanceof FormgateError)) throw error;
      if (this.isCompleting) return;
      if (error.isTransient) {
        this.report({ kind: "retrying" });
        this.flushIn(backoff(++this.failures));
      } else {
        this.fail("saveRefused", error);
      }
    }
  }

  /** Holds SurveyJS on the last page until the server has accepted the answers. */
  private async complete(options: CompletingEvent): Promise<void> {
    options.allow = false;
    if (this.isCompleting) return;
    this.report({ kind: "submitting" });
    await this.inFlight;
    try {
      await this.saver.save({ complete: true });
      this.copy.close();
      options.allow = true;
      this.report({ kind: "submitted" });
    } catch (error) {
      if (!(error instanceof FormgateError)) throw error;
      if (error.userErrors[0]?.path[0] === "answers") {
        this.copy.dropSteeringAnswers();
        showInPlace(this.copy.survey, error.userErrors);
        this.report({ kind: "invalid", errors: error.userErrors });
      } else {
        this.fail("submitFailed", error);
      }
      if (!error.isTransient) this.flush();
    }
  }

  private fail(kind: "saveRefused" | "submitFailed", error: FormgateError): void {
    const { ending } = this.saver;
    this.report(ending ? { kind: "ended", ending } : { kind, error });
    // One file that is too large must not keep every other answer from being saved.
    if (error.code === "LIMIT_EXCEEDED")
      refuseLargestFile(this.copy.survey, this.copy.unsavedNames);
  }

  private report(state: SyncState): void {
    this.state = state;
    for (const listener of this.listeners) listener();
  }
}
