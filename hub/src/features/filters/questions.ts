import { matchesSearch, type QuestionFieldsFragment } from "@formgate/client";

export interface Question extends QuestionFieldsFragment {
  /** Its title, without that of the question that it is a part of. */
  ownTitle: string;
  parts: Question[];
  /** By `choiceKey`. */
  labels: Map<string, string>;
}

/** A form's questions and their parts by name, in the form's order. */
export type Questions = ReadonlyMap<string, Question>;

export function indexQuestions(listed: QuestionFieldsFragment[]): Questions {
  const questions = new Map<string, Question>();
  for (const fields of listed) {
    const labels = new Map(fields.choices.map(({ value, label }) => [choiceKey(value), label]));
    questions.set(fields.name, { ...fields, ownTitle: fields.title, parts: [], labels });
  }
  for (const question of questions.values()) {
    const parent = questions.get(question.parent ?? "");
    if (!parent) continue;
    parent.parts.push(question);
    question.ownTitle = titleWithin(parent.title, question.title);
  }
  return questions;
}

/** A part's title begins with its parent's and a separator. */
export function titleWithin(parentTitle: string, title: string): string {
  return title.startsWith(parentTitle)
    ? title.slice(parentTitle.length).replace(/^ ?\S /, "")
    : title;
}

export function topLevel(questions: Questions): Question[] {
  return [...questions.values()].filter(({ parent }) => parent === null);
}

/** SurveyJS takes a number and its text for the same choice. */
export function choiceKey(value: unknown): string {
  return typeof value === "string" ? value.trim() : JSON.stringify(value);
}

export function isNamedLike(
  { name, title }: { name: string; title: string },
  search: string,
): boolean {
  return matchesSearch(`${title}\n${name}`, search);
}
