import type { Question, SurveyModel } from "survey-core";

interface Row {
  rowName?: unknown;
  questions: Question[];
}

function rowsOf(question: Question): Row[] {
  if (question.isDescendantOf("paneldynamic")) return question.panels as Row[];
  if (!question.isDescendantOf("matrixdropdownbase")) return [];
  return question.allRows as Row[];
}

function within(question: Question, path: readonly string[]): Question {
  const [step, ...rest] = path;
  if (question.isDescendantOf("multipletext")) {
    const items = question.items as { editor: Question }[];
    return (
      among(
        items.map(({ editor }) => editor),
        path,
      ) ?? question
    );
  }
  const isNamed = question.isDescendantOf("matrixdropdown");
  const row = rowsOf(question).find((row, index) => String(isNamed ? row.rowName : index) === step);
  return (row && among(row.questions, rest)) ?? question;
}

function among(questions: Question[], [key, ...rest]: readonly string[]): Question | undefined {
  // Questions can share an answer. The one meant is on screen, and has the rest of the path.
  const sharers = questions.filter((question) => question.getValueName() === key);
  const found = sharers.map((question) => within(question, rest));
  const rank = (question: Question): number =>
    Number(question.isVisibleInSurvey) + 2 * Number(!sharers.includes(question));
  return found.sort((one, other) => rank(other) - rank(one))[0];
}

/** The question at a path into the answers, or failing that the nearest one around it. */
export function questionAt(survey: SurveyModel, path: readonly string[]): Question | undefined {
  const questions = survey.getAllQuestions();
  const revealed = questions
    .filter((question) => question.isDescendantOf("selectbase"))
    .flatMap((question) => question.getNestedQuestions(false, false));
  return among([...questions, ...revealed], path);
}
