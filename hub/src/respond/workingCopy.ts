import type { OpenSubmissionMutation } from "@formgate/client";
import type { SurveyModel } from "survey-core";
import type { JsonObject } from "../survey/json";
import { createSurvey } from "../survey/model";
import { readBookmark, writeBookmark, type Bookmark } from "./bookmark";
import { appendEdits, applyEdits, editsBetween, type Edit } from "./edits";
import { cleanedOn, dropSteeringAnswers } from "./hidden";
import { positionOf, setTimeSpent, timeSpentOn, turnTo } from "./progress";
import { enter, Typing } from "./typing";

export type Opened = NonNullable<OpenSubmissionMutation["openSubmission"]["response"]>;

export interface Snapshot {
  answers: JsonObject;
  currentPage: string | null;
  /** Call once the server has stored the snapshot. Later changes stay unsaved. */
  confirm: () => void;
}

/** The response as this page has it. What the server has not confirmed is kept in the bookmark. */
export class WorkingCopy {
  readonly survey: SurveyModel;
  onChange: ((what: "answers" | "position") => void) | undefined;

  private readonly typing: Typing;
  private answers: JsonObject;
  /** Undefined when all is saved. Empty when only the position isn't. */
  private unsaved: Edit[] | undefined;
  private isClosed = false;

  constructor(
    private readonly bookmarkKey: string,
    private readonly opened: Opened,
    { unsaved, typed, position, timeSpent }: Bookmark,
  ) {
    const survey = (this.survey = this.newModel());
    // Default values stand until the first save; after it, a missing answer was cleared on purpose.
    if (opened.phase === "PENDING") survey.mergeData(opened.answers);
    const stored = (opened.phase === "PENDING" ? survey.data : opened.answers) as JsonObject;
    const edits = [...(unsaved ?? []), ...(typed ? [typed.replaces] : [])];
    if (opened.phase !== "PENDING" || edits.length > 0) survey.data = applyEdits(stored, edits);
    turnTo(survey, position ?? { page: opened.currentPage });
    if (timeSpent) setTimeSpent(survey, timeSpent);
    this.answers = survey.data as JsonObject;
    this.unsaved = unsaved;

    this.typing = new Typing(survey, () => this.noteAnswers());
    survey.onValueChanged.add(() => this.noteAnswers());
    survey.onCurrentPageChanged.add(() => this.note([]));
    survey.onStarted.add(() => this.note([]));
    survey.onTimerTick.add(() => this.rememberTime());
    // The form's logic has yet to see this text, even if the server has it.
    if (typed) enter(survey, typed);
  }

  get isSaved(): boolean {
    return this.unsaved === undefined;
  }

  get unsavedNames(): string[] {
    return [...new Set(this.unsaved?.map(({ path }) => String(path[0])))];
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
    return { ...snapshot, answers: cleanedOn(this.newModel(), snapshot.answers) };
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
    dropSteeringAnswers(this.survey, this.opened.definition as JsonObject);
  }

  /** From here on, nothing is noted and the bookmark is left alone. */
  close(): void {
    this.isClosed = true;
  }

  private newModel(): SurveyModel {
    const survey = createSurvey(this.opened.definition as JsonObject);
    for (const [name, value] of Object.entries(this.opened.variables as JsonObject)) {
      survey.setVariable(name, value);
    }
    return survey;
  }

  private noteAnswers(): void {
    const before = this.answers;
    this.answers = this.typing.answers();
    const edits = editsBetween(this.survey, before, this.answers);
    if (edits.length > 0) this.note(edits);
    else this.remember();
  }

  private note(edits: Edit[]): void {
    if (this.isClosed) return;
    this.unsaved = appendEdits(this.unsaved ?? [], edits);
    this.remember();
    this.onChange?.(edits.length > 0 ? "answers" : "position");
  }

  private remember(): void {
    if (this.isClosed) return;
    writeBookmark(this.bookmarkKey, {
      resumeToken: this.opened.resumeToken,
      unsaved: this.unsaved,
      typed: this.typing.typed,
      position: positionOf(this.survey),
      timeSpent: timeSpentOn(this.survey),
    });
  }

  /** An idle tab's clock must not write over what a busy one has put in the bookmark. */
  private rememberTime(): void {
    const bookmark = readBookmark(this.bookmarkKey);
    if (bookmark?.resumeToken !== this.opened.resumeToken) return;
    writeBookmark(this.bookmarkKey, { ...bookmark, timeSpent: timeSpentOn(this.survey) });
  }
}
