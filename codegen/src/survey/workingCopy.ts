import type { SurveyModel } from "survey-core";
import { appendEdits, applyEdits, editsBetween, type Edit } from "../model/edits.js";
import type { JsonObject } from "../model/json.js";
import { positionOf, setTimeSpent, timeSpentOn, turnTo } from "../model/progress.js";
import type { Bookmark, BookmarkStore } from "./bookmark.js";
import { cleaned, dropSteeringAnswers } from "./hidden.js";
import { hostVariables, keepAnswersFromVariables, setVariables } from "./hostVariables.js";
import type { Remote } from "./remote.js";
import { Route } from "./route.js";
import { enter, Typing } from "./typing.js";

/** What the bookmark holds about sending. */
type Outbox = Pick<Bookmark, "formerToken" | "inDoubt" | "finish">;

// A completed response is changed from its first page, without the limits of a first go.
const AMENDING = { cookieName: "", timeLimit: 0, timeLimitPerPage: 0, showTimer: false };

export interface Snapshot {
  answers: JsonObject;
  currentPage: string | null;
  /** Call once the server has stored the snapshot. Later changes stay unsaved. */
  confirm: () => void;
}

/** The response as this page has it. The bookmark keeps a copy until the response ends. */
export class WorkingCopy {
  readonly survey: SurveyModel;
  /** The response is complete, so its changes are sent only all together. */
  readonly isAmending: boolean;
  readonly route: Route;
  onChange: ((what: "answers" | "position") => void) | undefined;

  private readonly typing: Typing;
  private answers: JsonObject;
  /** Undefined when all is saved. Empty when only the position isn't. */
  private unsaved: Edit[] | undefined;
  private outbox: Outbox;
  private isClosed = false;
  private isForgotten = false;

  constructor(
    private readonly store: BookmarkStore,
    private readonly remote: Remote,
    { unsaved, typed, position, timeSpent, formerToken, finish, variables, passedOver }: Bookmark,
    private readonly signal: AbortSignal,
  ) {
    const { opened } = remote;
    this.isAmending = opened.phase === "COMPLETED";
    this.outbox = { formerToken, finish };
    const survey = (this.survey = remote.newModel(this.isAmending ? AMENDING : {}));
    setVariables(survey, variables ?? {});
    keepAnswersFromVariables(survey);
    // Default values stand until the first save; after it, a missing answer was cleared on purpose.
    if (opened.phase === "PENDING") survey.mergeData(opened.answers);
    const stored = (opened.phase === "PENDING" ? survey.data : opened.answers) as JsonObject;
    const edits = [...(unsaved ?? []), ...(typed ? [typed.replaces] : [])];
    if (opened.phase !== "PENDING" || edits.length > 0) survey.data = applyEdits(stored, edits);
    turnTo(survey, position ?? { page: this.isAmending ? null : opened.currentPage });
    if (timeSpent) setTimeSpent(survey, timeSpent);
    this.answers = survey.data as JsonObject;
    this.unsaved = unsaved;

    this.typing = new Typing(survey, remote.settings.flushSync, () => this.noteAnswers(), signal);
    this.route = new Route(
      survey,
      {
        answers: () => this.typing.answers(),
        setAnswers: (answers) => this.replaceAnswers(answers),
        spareModel: () => this.spareModel(),
      },
      passedOver,
    );
    // The preview's totals must be those that will be stored.
    survey.onShowingPreview.add(() => this.dropSteeringAnswers());
    survey.onValueChanged.add(() => this.noteAnswers());
    survey.onCurrentPageChanged.add(() => this.note([]));
    survey.onStarted.add(() => this.note([]));
    survey.onTimerTick.add(() => store.writeTime(remote.response.resumeToken, timeSpentOn(survey)));
    // The form's logic has yet to see this text, even if the server has it.
    if (typed) enter(survey, typed);
    // Staff may have filled some in, or this person in another browser.
    if (opened.phase !== "PENDING") this.remember();
  }

  get isSaved(): boolean {
    return this.unsaved === undefined;
  }

  /** Whether a reload would bring back what the server lacks. */
  get isKept(): boolean {
    return this.store.isKept && !this.isForgotten;
  }

  get finish(): Bookmark["finish"] {
    return this.outbox.finish;
  }

  /** Those that the host page has set, and that the form names. */
  get variables(): JsonObject {
    return hostVariables(this.survey, this.remote.opened);
  }

  noteOutbox(changes: Outbox): void {
    this.outbox = { ...this.outbox, ...changes };
    this.remember();
  }

  snapshot(): Snapshot {
    const carried = this.unsaved;
    return {
      answers: this.typing.answers(),
      currentPage: positionOf(this.survey).page,
      confirm: () => {
        this.unsaved =
          this.unsaved === carried
            ? undefined
            : this.unsaved?.filter((edit) => !carried?.includes(edit));
        this.remember();
      },
    };
  }

  /** Without the answers that SurveyJS drops on completion. The page keeps them. */
  finalSnapshot(): Snapshot {
    this.typing.finish();
    const snapshot = this.snapshot();
    return { ...snapshot, answers: cleaned(() => this.spareModel(), snapshot.answers) };
  }

  /** The server has, or may have, these answers in place of the page's. */
  noteStored(answers: JsonObject): void {
    const missing = editsBetween(this.survey, answers, this.answers);
    if (missing.length > 0) this.note(missing);
  }

  /** Takes over what another tab saved, except where this one has unsaved edits. */
  rebase(theirs: JsonObject): void {
    this.answers = applyEdits(theirs, this.unsaved ?? []);
    this.typing.setAnswers(this.answers);
    this.answers = this.typing.answers();
  }

  dropSteeringAnswers(): void {
    dropSteeringAnswers(this.survey, this.remote.opened.definition as JsonObject);
  }

  /** Whether a condition holds on the answers that count, as the server would find. */
  meets(condition: string): boolean {
    if (!this.survey.runCondition(condition)) return false;
    const spare = this.spareModel();
    spare.data = cleaned(() => this.spareModel(), this.answers);
    return spare.runCondition(condition);
  }

  /** The response has ended. From here on nothing is noted, and the browser keeps only the token. */
  end(): void {
    this.isClosed = true;
    this.store.write({ resumeToken: this.remote.response.resumeToken });
  }

  /** The response was deleted, so its answers stay on screen and nowhere else. */
  forget(): void {
    if (!this.isForgotten) this.store.write(null);
    this.isForgotten = true;
  }

  /** Undoes `forget`, for a response that begins with these answers. */
  keepAgain(): void {
    this.isForgotten = false;
    this.noteStored({});
  }

  private spareModel(): SurveyModel {
    const spare = this.remote.spareModel();
    setVariables(spare, this.variables);
    return spare;
  }

  /** Runs no trigger, as setting them one by one would. */
  private replaceAnswers(answers: JsonObject): void {
    this.typing.finish();
    this.survey.data = structuredClone(answers);
    this.noteAnswers();
  }

  private noteAnswers(): void {
    if (this.signal.aborted) return;
    const before = this.answers;
    this.answers = this.typing.answers();
    const edits = editsBetween(this.survey, before, this.answers);
    if (edits.length > 0) this.note(edits);
    else this.remember();
  }

  private note(edits: Edit[]): void {
    if (this.isClosed || this.signal.aborted) return;
    this.unsaved = appendEdits(this.unsaved ?? [], edits);
    this.remember();
    this.onChange?.(edits.length > 0 ? "answers" : "position");
  }

  private remember(): void {
    if (this.isClosed || this.isForgotten) return;
    const { resumeToken, sequence } = this.remote.response;
    this.store.write({
      ...this.outbox,
      resumeToken,
      sequence,
      answers: this.answers,
      unsaved: this.unsaved,
      variables: this.finish && this.variables,
      passedOver: this.route.passedOver,
      isAmending: this.isAmending,
      typed: this.typing.typed,
      position: positionOf(this.survey),
      timeSpent: timeSpentOn(this.survey),
    });
  }
}
