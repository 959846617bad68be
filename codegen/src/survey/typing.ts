import { QuestionSelectBase, type PageModel, type Question, type SurveyModel } from "survey-core";
import { applyEdits, isSame, valueAt, type Edit } from "../model/edits.js";
import type { JsonObject } from "../model/json.js";
import { placesIn, questionAt, unwrapped, type Path } from "../model/places.js";
import { FieldGuard, type Field } from "./fieldGuard.js";
import type { Settings } from "./options.js";

/** Text in a field that has not been left, so that the form's logic has not seen it. */
export interface TypedText {
  path: Path;
  property: "value" | "comment" | "otherValue";
  text: string;
  /** What the model has in the text's place. */
  replaces: Edit;
}

/**
 * Follows the field being typed in, so that its text can be saved. SurveyJS's own `onTyping` mode
 * would run triggers and conditions on every half-typed answer.
 */
export class Typing {
  private current: { field: Field; question: Question; typed: TypedText; edit: Edit } | undefined;
  private readonly guard: FieldGuard;

  constructor(
    private readonly survey: SurveyModel,
    private readonly flushSync: Settings["flushSync"],
    onChange: () => void,
    signal: AbortSignal,
  ) {
    this.guard = new FieldGuard(() => this.finish(), signal);
    // On the document, these run after SurveyJS's own handlers.
    document.addEventListener(
      "input",
      ({ target }) => {
        if (!this.read(target as Field)) return;
        this.guard.hold(target as Field, () => this.current?.field === target);
        onChange();
      },
      { signal },
    );
    document.addEventListener("beforeinput", ({ target }) => this.guardMasked(target as Field), {
      signal,
    });
    document.addEventListener(
      "focusout",
      ({ target }) => {
        if (target !== this.current?.field) return;
        this.current = undefined;
        onChange();
      },
      { signal },
    );
    survey.onValueChanged.add(() => {
      const replaces = this.typed?.replaces;
      // Enter hands the text over without leaving the field.
      if (replaces && !isSame(valueAt(survey.data, replaces.path), replaces.value))
        this.current = undefined;
    });
    // Turning a phone makes SurveyJS render again, which wipes the field. A keyboard changes no width.
    let width = innerWidth;
    addEventListener(
      "resize",
      () => {
        if (innerWidth !== width) this.finish();
        width = innerWidth;
      },
      { signal },
    );
    // A timer can turn the page under the field.
    survey.onCurrentPageChanged.add(() => this.finish());
  }

  get typed(): TypedText | undefined {
    return this.current?.typed;
  }

  /** The model's answers, with the text in its place. */
  answers(): JsonObject {
    return applyEdits(this.survey.data as JsonObject, this.current ? [this.current.edit] : []);
  }

  /** Gives the model these answers, less the text, which stays in its field. */
  setAnswers(answers: JsonObject): void {
    const { current, flushSync = (change) => change() } = this;
    flushSync(() => {
      this.survey.data = applyEdits(answers, current ? [current.typed.replaces] : []);
    });
    this.current = current;
    this.guard.restore();
  }

  /** Hands the text to the model, as leaving its field would. */
  finish(): void {
    const { typed } = this;
    this.current = undefined;
    if (typed) enter(this.survey, typed);
  }

  /** A mask writes to its field itself, with no `input` event. Half of its text is no answer yet. */
  private guardMasked(field: Field): void {
    if (this.current?.field === field) return;
    const [question] = [...this.placesOnPage()].find(([{ inputId }]) => inputId === field.id) ?? [];
    if (question?.maskTypeIsEmpty !== false) return;
    const before: unknown = question.value;
    this.guard.hold(field, () => question.value === before);
  }

  private placesOnPage(): Iterable<[Question, Path]> {
    return placesIn((this.survey.activePage as PageModel | null)?.questions ?? []);
  }

  private read(field: Field): boolean {
    const known = this.current?.field === field ? this.current : undefined;
    const places: Iterable<[Question, Path]> = known
      ? [[known.question, known.typed.path]]
      : this.placesOnPage();
    for (const [question, path] of places) {
      const property = propertyBehind(field, question);
      if (!property) continue;
      if (question.isInputTextUpdate) return false;
      const edit = editFor(this.survey, question, { path, property, text: field.value });
      const replaces = { path: edit.path, value: valueAt(this.survey.data, edit.path) ?? null };
      const typed = { path, property, text: field.value, replaces };
      this.current = { field, question, typed, edit };
      return true;
    }
    return false;
  }
}

export function enter(survey: SurveyModel, { path, property, text }: TypedText): void {
  const question = questionAt(survey, path);
  if (question) unwrapped(question)[property] = text;
}

function propertyBehind({ id }: Field, question: Question): TypedText["property"] | undefined {
  if (id === question.commentId) return "comment";
  if (question instanceof QuestionSelectBase)
    return id === question.otherId ? "otherValue" : undefined;
  const isPlainText =
    question.isDescendantOf("comment") ||
    (question.isDescendantOf("text") && question.maskTypeIsEmpty === true);
  return isPlainText && id === question.inputId ? "value" : undefined;
}

/** Where SurveyJS will store the text, and as what. */
function editFor(
  survey: SurveyModel,
  question: Question,
  { path, property, text }: Omit<TypedText, "replaces">,
): Edit {
  if (property === "value") {
    const isNumber = question.inputType === "number" || question.inputType === "range";
    return { path, value: text === "" ? null : isNumber ? Number(text) : text };
  }
  const isAnswerItself =
    property === "otherValue" &&
    question instanceof QuestionSelectBase &&
    !question.getStoreOthersAsComment();
  if (!isAnswerItself) {
    const key = String(path.at(-1)) + survey.commentSuffix;
    return { path: [...path.slice(0, -1), key], value: text || null };
  }
  const blank: unknown = question.otherItem.value;
  const swap = (pick: unknown): unknown =>
    pick === blank || pick === question.otherValue ? text || blank : pick;
  const picks = valueAt(survey.data, path);
  return { path, value: Array.isArray(picks) ? picks.map(swap) : text || blank };
}
