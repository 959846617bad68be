import { QuestionPanelDynamicModel, type Question, type SurveyModel } from "survey-core";
import { isJsonObject, type JsonObject } from "../../survey/json";

export interface Answer {
  name: string;
  title: string;
  /** With titles and labels in place of names and values. Undefined if not answered. */
  value: unknown;
}

export interface FileAnswer {
  name: string;
  content: string;
}

export function isFile(value: unknown): value is FileAnswer {
  return isJsonObject(value) && typeof value.name === "string" && typeof value.content === "string";
}

export function isPicture(value: unknown): value is string {
  return typeof value === "string" && /^data:image\/[\w+]+;base64,/.test(value);
}

function questionsOf(survey: SurveyModel): Question[] {
  return survey.getAllQuestions().filter((question) => !question.isDescendantOf("nonvalue"));
}

/** Every question, then whatever else was stored, so that nothing is hidden from the reader. */
export function readEverything(survey: SurveyModel, stored: JsonObject): Answer[] {
  const unread = new Map(Object.entries(stored));
  const answers = questionsOf(survey).flatMap((question) => {
    const answer = {
      name: question.name,
      title: question.title,
      value: displayValue(survey, question, stored),
    };
    const commentName = question.getValueName() + survey.commentSuffix;
    const comment = unread.get(commentName);
    unread.delete(question.getValueName());
    unread.delete(commentName);
    // The text of an "other" choice is stored as a comment too, and is already in the answer.
    if (
      comment === undefined ||
      (typeof comment === "string" && summarize(answer.value).includes(comment))
    )
      return [answer];
    return [answer, { name: commentName, title: `${question.title} (comment)`, value: comment }];
  });
  return [...answers, ...[...unread].map(([name, value]) => ({ name, title: name, value }))];
}

/** One stored answer as the respondent saw it. */
function displayValue(survey: SurveyModel, question: Question, stored: JsonObject): unknown {
  const name = question.getValueName();
  const value = Object.hasOwn(stored, name) ? stored[name] : undefined;
  if (value == null || ["file", "signaturepad"].includes(question.getType())) return value;
  if (!hasItsShape(question, value)) return value;
  try {
    // Rows, panels and the text of "other" take their labels from the model's own data.
    const commentName = name + survey.commentSuffix;
    survey.data = structuredClone({ [name]: value, [commentName]: stored[commentName] });
    const shown: unknown = question.getDisplayValue(true, structuredClone(value));
    return shown == null || shown === "" ? value : shown;
  } catch {
    // The API stores answers in shapes that SurveyJS would never produce.
    return value;
  }
}

/** SurveyJS walks whatever it is given as rows, so it would take a text apart into letters. */
function hasItsShape(question: Question, value: unknown): boolean {
  if (value == null) return true;
  if (question instanceof QuestionPanelDynamicModel) {
    const isPanel = (panel: unknown): boolean =>
      isJsonObject(panel) &&
      question.template.questions.every((inner) => hasItsShape(inner, panel[inner.getValueName()]));
    return Array.isArray(value) && value.every(isPanel);
  }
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

/** An answer on one line. */
export function summarize(value: unknown): string {
  if (value == null) return "";
  if (isFile(value)) return value.name;
  if (isPicture(value)) return "Picture";
  if (Array.isArray(value)) return value.map(summarize).join(", ");
  if (isJsonObject(value))
    return Object.entries(value)
      .map(([key, part]) => `${key}: ${summarize(part)}`)
      .join("; ");
  return typeof value === "string" ? value : JSON.stringify(value);
}
