import {
  QuestionCompositeModel,
  QuestionCustomModel,
  type Question,
  type SurveyModel,
} from "survey-core";

/** Keys into the answers. A number is the index of a row. */
export type Path = readonly (string | number)[];

interface Row {
  rowName?: unknown;
  questions: Question[];
}

/** What a custom type made of one question stands for. Any other question is itself. */
export function unwrapped(question: Question): Question {
  return question instanceof QuestionCustomModel ? unwrapped(question.contentQuestion) : question;
}

function rowsOf(question: Question): Row[] {
  if (question.isDescendantOf("paneldynamic")) return question.panels as Row[];
  if (!question.isDescendantOf("matrixdropdownbase")) return [];
  return question.allRows as Row[];
}

/** Asking for rows builds them, which would store their defaults on a page that nobody saw. */
function existingRowsOf(question: Question): Row[] {
  if (!question.isEmpty()) return rowsOf(question);
  if (question.isDescendantOf("paneldynamic")) return question.panelsCore as Row[];
  if (!question.isDescendantOf("matrixdropdownbase")) return [];
  return (question.generatedVisibleRows ?? []) as Row[];
}

function rowKey(question: Question, row: Row, index: number): string | number {
  return question.isDescendantOf("matrixdropdown") ? String(row.rowName) : index;
}

function itemsOf(question: Question): Question[] {
  if (question instanceof QuestionCompositeModel) return question.contentPanel.questions;
  if (!question.isDescendantOf("multipletext")) return [];
  return (question.items as { editor: Question }[]).map(({ editor }) => editor);
}

/** The questions inside choices keep their answers beside their owner's. */
function withRevealed(questions: Question[]): Question[] {
  const revealed = questions
    .filter((question) => question.isDescendantOf("selectbase"))
    .flatMap((question) => question.getNestedQuestions(false, false));
  return [...questions, ...revealed];
}

function within(outer: Question, path: readonly string[]): Question {
  const question = unwrapped(outer);
  const items = itemsOf(question);
  if (items.length > 0) return among(items, path) ?? outer;
  const [step, ...rest] = path;
  const row = rowsOf(question).find((row, index) => String(rowKey(question, row, index)) === step);
  return (row && among(row.questions, rest)) ?? outer;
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
export function questionAt(survey: SurveyModel, path: Path): Question | undefined {
  return among(withRevealed(survey.getAllQuestions()), path.map(String));
}

/** These questions and all inside them, each with the path to its answer. */
export function* placesIn(questions: Question[], outer: Path = []): Generator<[Question, Path]> {
  for (const named of withRevealed(questions)) {
    const path = [...outer, named.getValueName()];
    const question = unwrapped(named);
    yield [question, path];
    yield* placesIn(itemsOf(question), path);
    for (const [index, row] of existingRowsOf(question).entries())
      yield* placesIn(row.questions, [...path, rowKey(question, row, index)]);
  }
}
