import {
  OpenSubmissionDocument,
  SaveSubmissionDocument,
  unwrap,
  type Client,
  type ResponseFieldsFragment,
  type SaveSubmissionInput,
} from "@formgate/client";
import type { JsonObject } from "../survey/json";
import { endingOf, type Ending } from "./ending";
import type { WorkingCopy } from "./workingCopy";

// A stalled connection must not hold back later saves for ever; large files need time, though.
const TIMEOUT_MS = 120_000;

/** Sends the working copy to the server, catching up first if another tab got there before. */
export class Saver {
  private lastCompletion: { input: string; key: string } | undefined;

  constructor(
    private readonly client: Client,
    private readonly formCode: string,
    private response: ResponseFieldsFragment,
    private readonly copy: WorkingCopy,
  ) {}

  /** How the response has ended, as of the last reply. */
  get ending(): Ending | undefined {
    return endingOf(this.response);
  }

  async save({ complete }: { complete: boolean }): Promise<void> {
    if ((await this.attempt(complete)) === "caughtUp") await this.save({ complete });
  }

  private async attempt(complete: boolean): Promise<"saved" | "caughtUp"> {
    const { answers, currentPage, confirm } = complete
      ? this.copy.finalSnapshot()
      : this.copy.snapshot();
    const { resumeToken, sequence } = this.response;
    const input: SaveSubmissionInput = {
      formCode: this.formCode,
      resumeToken,
      answers,
      currentPage,
      sequence: sequence + 1,
      complete,
    };
    if (complete) input.idempotencyKey = this.keyFor(input);
    try {
      const { saveSubmission } = await this.client.request(
        SaveSubmissionDocument,
        { input },
        { keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) },
      );
      const { response, errors } = saveSubmission;
      const isBehind = errors[0]?.code === "CONFLICT" && response && response.sequence > sequence;
      if (isBehind) await this.catchUp();
      else this.response = response ?? this.response;
      if (isBehind && !this.ending) return "caughtUp";
      unwrap(saveSubmission, "response");
      confirm();
      return "saved";
    } catch (error) {
      // A refused completion is stored as a partial, which lacks the page's hidden answers.
      if (complete) this.copy.noteStored(answers);
      throw error;
    }
  }

  private async catchUp(): Promise<void> {
    const { openSubmission } = await this.client.request(OpenSubmissionDocument, {
      input: { formCode: this.formCode, resumeToken: this.response.resumeToken },
    });
    const response = unwrap(openSubmission, "response");
    this.response = response;
    this.copy.rebase(response.answers as JsonObject);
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
}
