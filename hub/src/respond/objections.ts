import type { UserError } from "@formgate/client";
import type { Question, SurveyModel } from "survey-core";
import { questionAt } from "../survey/places";

/** SurveyJS drops the answers to hidden questions only once it has completed, and privately. */
export function dropHiddenAnswers(survey: SurveyModel): void {
  (survey as unknown as { clearUnusedValues(): void }).clearUnusedValues();
}

/** Puts the server's errors at their questions, and turns to the first. Returns the others. */
export function showInPlace(survey: SurveyModel, errors: readonly UserError[]): UserError[] {
  const find = ({ path: [field, ...path] }: UserError): Question | undefined =>
    field === "answers" ? questionAt(survey, path) : undefined;
  // A hidden answer can keep a question out of sight that the server, having dropped it, asks for.
  if (errors.map(find).some((question) => question && !question.isVisibleInSurvey))
    dropHiddenAnswers(survey);

  const shown: [Question, string][] = [];
  const others = errors.filter((error) => {
    const question = find(error);
    if (question?.isVisibleInSurvey) shown.push([question, error.message]);
    return !question?.isVisibleInSurvey;
  });
  if (survey.state === "preview" && shown.length > 0) survey.cancelPreview();
  shown[0]?.[0].focus();
  for (const [question, message] of shown) showUntilChanged(question, message);
  return others;
}

export function showUntilChanged(question: Question, message: string): void {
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
