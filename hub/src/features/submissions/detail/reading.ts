import { questionAt } from "@formgate/client/internal/places";
import {
  QuestionCompositeModel,
  QuestionCustomModel,
  QuestionPanelDynamicModel,
  type PanelModel,
  type Question,
  type SurveyModel,
} from "survey-core";
import { isJsonObject, type JsonObject } from "../../../survey/json";
import { summarize } from "../answers";

export interface Answer {
  name: string;
  title: string;
  /** With titles and labels in place of names and values. Undefined if not answered. */
  value: unknown;
  /** Undefined for what no question asks. */
  question?: Question;
  /** Those of the stored answers that it shows. */
  keys: string[];
}

export interface Difference {
  name: string;
  title: string;
  before: unknown;
  after: unknown;
}

function questionsOf(survey: SurveyModel): Question[] {
  return survey.getAllQuestions().filter((question) => !question.isDescendantOf("nonvalue"));
}

/** Every question, then whatever else was stored, so that nothing is hidden from the reader. */
export function readEverything(survey: SurveyModel, stored: JsonObject): Answer[] {
  const questions = questionsOf(survey);
  // Titles, rows, carried choices and the text of "other" come from the model's own data.
  const loadable = structuredClone(stored);
  for (const question of questions) {
    const name = question.getValueName();
    if (!hasItsShape(question, stored[name])) loadable[name] = undefined;
  }
  survey.data = loadable;
  return readQuestions(questions, stored, survey.commentSuffix);
}

/** As one person had the form: what they were never asked is left out. */
export function readAsShown(survey: SurveyModel, stored: JsonObject): Answer[] {
  return readEverything(survey, stored).filter(
    ({ question, value }) => value != null || question?.isVisibleInSurvey,
  );
}

/** The set-aside answers, with the labels that they had beside the stored ones. */
export function readSetAside(
  survey: SurveyModel,
  stored: JsonObject,
  setAside: JsonObject,
): Answer[] {
  const isSetAside = (key: string): boolean => Object.hasOwn(setAside, key);
  return readEverything(survey, { ...stored, ...setAside }).filter(({ keys }) =>
    keys.some(isSetAside),
  );
}

function readQuestions(questions: Question[], stored: JsonObject, suffix: string): Answer[] {
  const values = new Map(Object.entries(stored));
  const answers = questions.flatMap((question): Answer[] => {
    const [key, title] = [question.getValueName(), question.processedTitle];
    const [commentKey, comment] = [key + suffix, values.get(key + suffix)];
    const value = displayValue(question, values.get(key), suffix);
    const answer = { name: question.name, title, value, question, keys: [key] };
    // The text of an "other" choice is stored as a comment too, and is already in the answer.
    const isInAnswer = typeof comment === "string" && summarize(value).includes(comment);
    if (comment === undefined || isInAnswer) return [{ ...answer, keys: [key, commentKey] }];
    const commented = { name: commentKey, title: `${title} (comment)`, keys: [commentKey] };
    return [answer, { ...commented, value: comment, question }];
  });
  const read = new Set(answers.flatMap(({ keys }) => keys));
  const unread = [...values].filter(([key]) => !read.has(key));
  return [
    ...answers,
    ...unread.map(([name, value]) => ({ name, title: name, value, keys: [name] })),
  ];
}

/** One stored answer as the respondent saw it. */
function displayValue(question: Question, value: unknown, suffix: string): unknown {
  if (value == null || ["file", "signaturepad"].includes(question.getType())) return value;
  if (!hasItsShape(question, value)) return value;
  if (question instanceof QuestionCustomModel)
    return displayValue(question.contentQuestion, value, suffix);
  if (question instanceof QuestionCompositeModel)
    return displayPanel(question.contentPanel, value as JsonObject, suffix);
  if (question instanceof QuestionPanelDynamicModel) {
    // Reading `panels` builds them, which SurveyJS puts off until their page is shown.
    const { panels, template } = question;
    return (value as JsonObject[]).map((row, at) =>
      displayPanel(panels[at] ?? template, row, suffix),
    );
  }
  try {
    const shown: unknown = question.getDisplayValue(true, structuredClone(value));
    return shown == null || shown === "" ? value : shown;
  } catch {
    // The API stores answers in shapes that SurveyJS would never produce.
    return value;
  }
}

/** A panel's answers by their titles. SurveyJS's own would lose one of two with the same title. */
function displayPanel(panel: PanelModel, stored: JsonObject, suffix: string): JsonObject {
  const shown = new Map<string, unknown>();
  for (const { name, title, value } of readQuestions(panel.questions, stored, suffix)) {
    if (value != null) shown.set(shown.has(title) ? `${title} (${name})` : title, value);
  }
  return Object.fromEntries(shown);
}

/** SurveyJS walks whatever it is given as rows, so it would take a text apart into letters. */
function hasItsShape(question: Question, value: unknown): boolean {
  if (value == null) return true;
  const isPanel = (questions: Question[], panel: unknown): boolean =>
    isJsonObject(panel) &&
    questions.every((inner) => hasItsShape(inner, panel[inner.getValueName()]));
  if (question instanceof QuestionCustomModel) return hasItsShape(question.contentQuestion, value);
  if (question instanceof QuestionCompositeModel)
    return isPanel(question.contentPanel.questions, value);
  if (question instanceof QuestionPanelDynamicModel)
    return (
      Array.isArray(value) && value.every((panel) => isPanel(question.template.questions, panel))
    );
  switch (question.getType()) {
    case "matrix":
    case "multipletext":
      return isJsonObject(value);
    case "matrixdropdown":
      return isJsonObject(value) && Object.values(value).every(isJsonObject);
    case "matrixdynamic":
      return Array.isArray(value) && value.every(isJsonObject);
    default:
      return true;
  }
}

/** The answers that differ between the two, in the form's order. */
export function readDifferences(
  survey: SurveyModel,
  before: JsonObject,
  after: JsonObject,
): Difference[] {
  const byName = (stored: JsonObject) =>
    new Map(readEverything(survey, stored).map((answer) => [answer.name, answer]));
  const [old, now] = [byName(before), byName(after)];
  return [...new Map([...old, ...now]).values()]
    .map(({ name, title }) => ({
      name,
      title,
      before: old.get(name)?.value,
      after: now.get(name)?.value,
    }))
    .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
}

/** A message about a place in the answers, led by its question's title. */
export function describeProblem(
  survey: SurveyModel,
  answers: JsonObject,
  [key, ...inside]: readonly string[],
  message: string,
): string {
  if (key === undefined) return message;
  // Rows count from 0 in a path.
  const isList = Array.isArray(answers[key]);
  const steps = inside.map((step, at) => (isList && at === 0 ? `row ${Number(step) + 1}` : step));
  const question = questionAt(survey, [key]);
  return `${[question ? question.processedTitle : key, ...steps].join(", ")}: ${message}`;
}
