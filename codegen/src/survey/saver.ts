import { FormgateError, unwrap } from "../errors.js";
import { SaveSubmissionDocument, type SaveSubmissionMutation } from "../generated/operations.js";
import type { SaveSubmissionInput } from "../generated/schema.js";
import type { JsonObject } from "../model/json.js";
import type { Finish } from "./bookmark.js";
import { captchaToken, prepareCaptcha } from "./captcha.js";
import type { Ending, Stored } from "./connection.js";
import { endingOf } from "./ending.js";
import { uploadInlineFiles, withoutInlineFiles } from "./inlineFiles.js";
import type { Visit } from "./open.js";
import { hasLink } from "./options.js";
import { randomKey } from "../model/random.js";
import type { Opened, Remote } from "./remote.js";
import type { WorkingCopy } from "./workingCopy.js";

// A stalled connection must not hold back later saves for ever.
const TIMEOUT_MS = 60_000;
// A token lasts an hour at least, from the last save.
const SURELY_LIVE_MS = 30 * 60_000;

type Purpose = Finish | "partial";

interface Attempt {
  purpose: Purpose;
  input: SaveSubmissionInput;
  confirm: () => void;
  /** Why files were left out of it. */
  uploadFailure?: FormgateError;
}

/** Sends the working copy to the server, catching up first if another tab got there before. */
export class Saver {
  /** As of the completion that the server accepted. */
  stored: Stored = { answers: {}, setAsideAnswers: {} };

  private readonly remote: Remote;
  private readonly captcha: Opened["form"]["captcha"];
  /** It got no reply, so it goes again as it was, and the server knows it by its key. */
  private inDoubt: Attempt | undefined;
  private savedAt = 0;
  private startsAnew = false;

  constructor(
    { remote, store }: Visit,
    private readonly copy: WorkingCopy,
    signal: AbortSignal,
  ) {
    this.remote = remote;
    this.captcha = hasLink(remote.settings) || copy.isAmending ? null : remote.opened.form.captcha;
    if (this.captcha) prepareCaptcha(this.captcha);
    store.onWriteElsewhere(({ resumeToken, formerToken }) => {
      if (formerToken === remote.response.resumeToken)
        remote.response = { ...remote.response, resumeToken };
    }, signal);
  }

  /** How the response has ended, as of the last reply. */
  get ending(): Ending | undefined {
    const ending = endingOf(this.remote.response);
    return this.copy.isAmending && ending === "completed" ? undefined : ending;
  }

  /** The next save makes a new response. */
  startAnew(): void {
    this.startsAnew = true;
  }

  async save(purpose: Purpose): Promise<void> {
    for (;;) {
      const attempt = this.inDoubt ?? (await this.prepare(purpose));
      const isRepeat = attempt === this.inDoubt;
      if ((await this.send(attempt)) === "caughtUp") continue;
      if (attempt.uploadFailure) {
        // The files may only have lacked a live token, which this save has brought.
        const hasNewToken = attempt.input.resumeToken !== this.remote.response.resumeToken;
        if (!hasNewToken && !isRepeat) throw attempt.uploadFailure;
      } else if (attempt.purpose === purpose) return;
    }
  }

  private async prepare(wanted: Purpose): Promise<Attempt> {
    const uploadFailure = await this.uploadFiles(wanted);
    const purpose = uploadFailure ? "partial" : wanted;
    const { answers, currentPage, confirm } =
      purpose === "partial" ? this.copy.snapshot() : this.copy.finalSnapshot();
    const { formCode, isTest } = this.remote.settings;
    const { resumeToken, sequence } = this.remote.response;
    // A save with an expired token replaces it, and only a replay brings the same new one.
    const needsKey =
      purpose !== "partial" ||
      this.startsAnew ||
      uploadFailure !== undefined ||
      Date.now() - this.savedAt > SURELY_LIVE_MS;
    const input: SaveSubmissionInput = {
      formCode,
      ...(this.startsAnew
        ? { isTest, versionId: this.remote.opened.form.versionId }
        : { resumeToken }),
      answers: uploadFailure ? withoutInlineFiles(answers) : answers,
      currentPage,
      sequence: sequence + 1,
      complete: purpose === "complete",
      screenOut: purpose === "screenOut",
      idempotencyKey: needsKey ? randomKey() : undefined,
    };
    return { purpose, input, confirm, uploadFailure };
  }

  /** Returns a passing failure, if the other answers can be saved meanwhile. */
  private async uploadFiles(purpose: Purpose): Promise<FormgateError | undefined> {
    try {
      // Until then, a signature may get more strokes.
      const withSignatures = purpose !== "partial";
      await uploadInlineFiles(this.copy.survey, this.remote, { withSignatures });
      return undefined;
    } catch (error) {
      if (!(error instanceof FormgateError && error.isTransient)) throw error;
      if (!this.copy.isAmending) return error;
      throw error.cause instanceof FormgateError ? error.cause : error;
    }
  }

  private async send(attempt: Attempt): Promise<"saved" | "caughtUp"> {
    const { purpose, input, confirm, uploadFailure } = attempt;
    const before = this.remote.response;
    try {
      const payload = await this.request(attempt);
      const { response, errors } = payload;
      const isBehind =
        errors[0]?.code === "CONFLICT" &&
        response &&
        (response.sequence > before.sequence || response.id !== before.id);
      if (isBehind) {
        const { answers } = await this.remote.reopen(response.resumeToken);
        this.copy.rebase(answers as JsonObject);
      } else this.remote.response = response ?? before;
      if (response) this.startsAnew = false;
      if (this.remote.response.resumeToken !== before.resumeToken)
        this.copy.noteOutbox({ formerToken: before.resumeToken });
      if (isBehind && !this.ending) return "caughtUp";
      const { answers, setAsideAnswers } = unwrap(payload, "response");
      if (input.complete) this.stored = { answers, setAsideAnswers } as Stored;
      this.savedAt = Date.now();
      confirm();
      if (uploadFailure) this.copy.noteStored(input.answers as JsonObject);
      return "saved";
    } catch (error) {
      // A refused completion is stored as a partial, which lacks the page's hidden answers.
      if (purpose !== "partial") this.copy.noteStored(input.answers as JsonObject);
      throw error;
    }
  }

  private async request(attempt: Attempt): Promise<SaveSubmissionMutation["saveSubmission"]> {
    const input = { ...attempt.input };
    // A token passes once, so a retry needs another.
    if (this.captcha && input.complete) input.captchaToken = await captchaToken(this.captcha);
    if (input.idempotencyKey) this.doubt(attempt);
    try {
      const { saveSubmission } = await this.remote.settings.client.request(
        SaveSubmissionDocument,
        { input, withAnswers: input.complete },
        { keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) },
      );
      this.doubt(undefined);
      return saveSubmission;
    } catch (error) {
      if (!(error instanceof FormgateError && error.isTransient)) this.doubt(undefined);
      throw error;
    }
  }

  private doubt(attempt: Attempt | undefined): void {
    this.inDoubt = attempt;
    this.copy.noteOutbox({ inDoubt: attempt?.input });
  }
}
