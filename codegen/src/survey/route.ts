/** The respondent's way through the form. SurveyJS keeps the answers that a trigger passes over. */
import {
  Helpers,
  type IElement,
  type PageModel,
  type PanelModelBase,
  type Question,
  type SurveyModel,
} from "survey-core";
import { applyEdits, isSame, valueAt, type Edit } from "../model/edits.js";
import type { JsonObject } from "../model/json.js";
import { placesIn, type Path } from "../model/places.js";

/** What is on screen at one time: a page, or in a form that shows one at a time, an element. */
type Step = PageModel | IElement;

/** The answers of a step that was passed over, which come back if the route leads there again. */
export interface PassedOver {
  step: number;
  /** The condition under which it was passed over. */
  condition: string;
  answers: Edit[];
}

interface Sheet {
  answers: () => JsonObject;
  setAnswers: (answers: JsonObject) => void;
  spareModel: () => SurveyModel;
}

/** Makes the answers what they would be had the respondent taken their final route at once. */
export class Route {
  private readonly steps: Step[];
  private position: number;
  /** Where the page turned from, until the task that turned it is over. */
  private origin: number | undefined;

  constructor(
    private readonly survey: SurveyModel,
    private readonly sheet: Sheet,
    public passedOver: PassedOver[] = [],
  ) {
    this.steps = stepsOf(survey);
    this.position = this.currentStep();
    survey.onCurrentPageChanged.add(() => this.arrive());
    survey.onStarted.add(() => this.arrive());
    survey.onTriggerExecuted.add((_, { trigger }) => {
      if (trigger.getType() === "skiptrigger" && this.origin !== undefined)
        this.passOver(trigger.expression, this.origin + 1, this.position);
    });
  }

  /** The form ends at the current step, because this condition holds. */
  endHere(condition: string): void {
    if (this.survey.state === "preview") return;
    const next = this.survey.state === "starting" ? 0 : this.position + 1;
    this.passOver(condition, next, this.steps.length);
  }

  private currentStep(): number {
    const { survey } = this;
    return this.steps.indexOf(
      survey.isSingleVisibleQuestion ? survey.currentSingleElement : (survey.currentPage as Step),
    );
  }

  private arrive(): void {
    const [from, to] = [this.position, this.currentStep()];
    if (to < 0) return;
    this.position = to;
    this.origin = from;
    queueMicrotask(() => (this.origin = undefined));
    // A table of contents can lead past a step that is on the route again.
    const returning = this.passedOver.filter(
      ({ step, condition }) => step === to || (from < step && !this.survey.runCondition(condition)),
    );
    if (returning.length === 0) return;
    this.passedOver = this.passedOver.filter((each) => !returning.includes(each));
    const edits = returning.flatMap(({ answers }) => answers);
    this.sheet.setAnswers(applyEdits(this.sheet.answers(), edits));
  }

  /** Resets the steps from `first` to before `end`, except those that the condition rests on. */
  private passOver(condition: string, first: number, end: number): void {
    const answers = this.sheet.answers();
    const isAnswered = (path: Path): boolean => !Helpers.isValueEmpty(valueAt(answers, path));
    const places = placesOnlyIn(this.survey, this.steps.slice(first, end));
    for (const [offset, own] of places.entries()) {
      if (!own.some(isAnswered)) continue;
      const direct = withoutVisiting(places.slice(offset).flat(), answers, this.sheet.spareModel());
      const isRoute = direct.spare.runCondition(condition);
      direct.spare.dispose();
      if (!isRoute) continue;
      const taken = places.slice(offset).map((paths, index) => ({
        step: first + offset + index,
        condition,
        answers: paths
          .map((path) => ({ path, value: valueAt(answers, path) ?? null }))
          .filter(({ path, value }) => !isSame(value, valueAt(direct.answers, path))),
      }));
      const changed = taken.filter((each) => each.answers.length > 0);
      if (changed.length === 0) return;
      this.passedOver = [...this.passedOver, ...changed];
      this.sheet.setAnswers(direct.answers);
      return;
    }
  }
}

function stepsOf(survey: SurveyModel): Step[] {
  const pages = survey.pages.filter((page) => !page.isStartPage);
  if (survey.isSinglePage) return [];
  if (!survey.isSingleVisibleQuestion) return pages;
  return pages.flatMap((page) => (survey.isSingleVisibleInput ? page.questions : page.elements));
}

function questionsIn(step: Step): Question[] {
  return (step as Question).isQuestion ? [step as Question] : (step as PanelModelBase).questions;
}

/** For each step, the paths to what a respondent can enter there and nowhere outside these steps. */
function placesOnlyIn(survey: SurveyModel, steps: Step[]): Path[][] {
  const passed = new Set(steps.flatMap(questionsIn));
  const others = survey.getAllQuestions().filter((question) => !passed.has(question));
  const shared = new Set([...placesIn(others)].map(([, path]) => JSON.stringify(path)));
  const isShared = (path: Path): boolean => shared.has(JSON.stringify(path));
  // Questions that share rows each have columns of their own.
  const isOutermost = (path: Path): boolean => path.length === 1 || isShared(path.slice(0, 1));
  return steps.map((step) =>
    [...placesIn(questionsIn(step))]
      .filter(([question, path]) => isOutermost(path) && !isShared(path) && isEntered(question))
      .flatMap(([, path]) => [
        path,
        [...path.slice(0, -1), String(path.at(-1)) + survey.commentSuffix],
      ]),
  );
}

/** Not a value that the form or the host page gives, nor one that the author wants kept. */
function isEntered(question: Question): boolean {
  const clearInvisibleValues: unknown = (question.survey as SurveyModel).clearInvisibleValues;
  const { clearIfInvisible } = question;
  const clearing = clearIfInvisible === "default" ? clearInvisibleValues : clearIfInvisible;
  const isNeverShown = !question.visible && !question.visibleIf;
  const isNeverEnabled = question.readOnly && !question.enableIf;
  return question.hasInput && clearing !== "none" && !isNeverShown && !isNeverEnabled;
}

/** The answers with what defaults and triggers give at these paths, and a model that has them. */
function withoutVisiting(
  paths: Path[],
  answers: JsonObject,
  spare: SurveyModel,
): { answers: JsonObject; spare: SurveyModel } {
  const rest = applyEdits(
    answers,
    paths.map((path) => ({ path, value: null })),
  );
  const entries = Object.entries(structuredClone(rest)).filter(
    ([name]) => !spare.calculatedValues.some((each) => each.name === name),
  );
  // Only a change runs a rule that sets a value, and each change runs every condition of the form.
  const rules = settingRulesOf(spare);
  const isRead = ([name]: [string, unknown]): boolean => rules.includes(`{${name.toLowerCase()}`);
  spare.mergeData(Object.fromEntries(entries.filter((entry) => !isRead(entry))));
  for (const [name, value] of entries.filter(isRead)) spare.setValue(name, value);
  const given: unknown = spare.data;
  const direct = applyEdits(
    answers,
    paths.map((path) => ({ path, value: valueAt(given, path) ?? null })),
  );
  spare.data = structuredClone(direct);
  return { answers: direct, spare };
}

/** The expressions of the triggers and questions that set a value, as one text in lower case. */
function settingRulesOf(survey: SurveyModel): string {
  const triggers = survey.triggers.filter((trigger) => trigger.getPropertyValue("setToName"));
  const questions = [...placesIn(survey.getAllQuestions())].map(([question]) => question);
  return [
    ...triggers.flatMap((trigger) => [
      trigger.expression,
      trigger.getPropertyValue("runExpression") as unknown,
    ]),
    ...questions.flatMap((question) => [question.setValueIf, question.setValueExpression]),
  ]
    .join(" ")
    .toLowerCase();
}
