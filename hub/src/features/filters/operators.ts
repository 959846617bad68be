import type { AnswerCondition, AnswerOperator, QuestionKind } from "@formgate/client";
import type { Question } from "./questions";

type Wording = Partial<Record<AnswerOperator, string>>;

const PRESENCE = { IS_NOT_EMPTY: "is answered", IS_EMPTY: "is not answered" };
const EQUALITY = { EQUALS: "is", NOT_EQUALS: "is not" };
const ORDER = {
  AT_LEAST: "is at least",
  AT_MOST: "is at most",
  GREATER_THAN: "is more than",
  LESS_THAN: "is less than",
};

export const OPERATORS: Record<AnswerOperator, string> = {
  ...EQUALITY,
  ...ORDER,
  CONTAINS: "contains",
  ANY_OF: "is any of",
  ...PRESENCE,
};

const BY_KIND: Record<QuestionKind, Wording> = {
  TEXT: { CONTAINS: "contains", ...EQUALITY },
  NUMBER: { ...EQUALITY, ...ORDER },
  DATE: {
    ...EQUALITY,
    AT_LEAST: "is on or after",
    AT_MOST: "is on or before",
    GREATER_THAN: "is after",
    LESS_THAN: "is before",
  },
  CHOICE: { ...EQUALITY, ANY_OF: "is any of" },
  CHOICES: {
    ANY_OF: "includes any of",
    CONTAINS: "includes all of",
    EQUALS: "is exactly",
    NOT_EQUALS: "is not exactly",
  },
  RANKING: { EQUALS: "is in this order", NOT_EQUALS: "is not in this order", CONTAINS: "ranks" },
  FILE: {},
  GROUP: {},
  OTHER: { ...EQUALITY, CONTAINS: "contains", ...ORDER },
};

/** The operators that suit a question, the likeliest first. */
export function operatorsFor(question: Question | undefined): Wording {
  if (!question) return OPERATORS;
  const { kind, choices } = question;
  const isScale = kind === "CHOICE" && choices.some(({ value }) => typeof value === "number");
  return { ...BY_KIND[kind], ...(isScale && ORDER), ...PRESENCE };
}

export function takesValue(operator: AnswerOperator): boolean {
  return !(operator in PRESENCE);
}

export function takesList(question: Question | undefined, operator: AnswerOperator): boolean {
  return operator === "ANY_OF" || question?.kind === "CHOICES" || question?.kind === "RANKING";
}

export function valuesOf({ value }: AnswerCondition): unknown[] {
  return [value].flat().filter((item) => item != null && item !== "");
}

/** A condition that is still being written filters nothing. */
export function isComplete(condition: AnswerCondition): boolean {
  return (
    condition.question !== "" && (!takesValue(condition.operator) || valuesOf(condition).length > 0)
  );
}
