import type { UserError } from "@formgate/client";
import type { Question, SurveyModel } from "survey-core";
import { questionAt } from "../survey/places";
import { bringOnScreen } from "./progress";

/** Puts the server's errors at those of their questions that are visible, and turns to the first. */
export function showInPlace(survey: SurveyModel, errors: readonly UserError[]): void {
  const shown = errors.flatMap(({ path: [, ...path], message }) => {
    const question = questionAt(survey, path);
    return question?.isVisibleInSurvey ? [{ question, message }] : [];
  });
  if (shown[0]) bringOnScreen(survey, shown[0].question);
  for (const { question, message } of shown) showUntilChanged(question, message);
}

function showUntilChanged(question: Question, message: string): void {
  question.errors = [];
  question.addError(message);
  const forget = (): void => {
    question.errors = question.errors.filter((error) => error.getText() !== message);
  };
  question.registerPropertyChangedHandlers(["value"], forget, "formgate");
}

/** Takes out the largest file among the answers named. False if they hold none. */
export function refuseLargestFile(survey: SurveyModel, names: string[]): boolean {
  const [largest] = names
    .flatMap((name) => (survey.getQuestionsByValueName(name) as Question[] | null) ?? [])
    .flatMap((question) => [question, ...question.getNestedQuestions()])
    .filter((question) => question.getType() === "file" && !question.isEmpty())
    .flatMap((question) =>
      (question.value as { name: string; content: string }[]).map((file) => ({ question, file })),
    )
    .sort((one, other) => other.file.content.length - one.file.content.length);
  if (!largest) return false;
  const { question, file } = largest;
  question.value = (question.value as unknown[]).filter((kept) => kept !== file);
  showUntilChanged(question, `“${file.name}” is too large to send. Choose a smaller file.`);
  return true;
}
