import { isJsonObject } from "../../survey/json";
import { columnsOf, type Address } from "../filters/address";
import { choiceKey, topLevel, type Question, type Questions } from "../filters/questions";
import type { ListLabels, ListValues } from "../lists/useListLabels";
import { summarize } from "./answers";

// As many as a laptop's screen has room for.
const DEFAULT_COLUMNS = 5;

export function shownColumns(questions: Questions, address: Address): Question[] {
  const chosen = columnsOf(address)?.flatMap((name) => questions.get(name) ?? []);
  return chosen ?? topLevel(questions).slice(0, DEFAULT_COLUMNS);
}

/** What these answers hold for the questions, and their parts, that are on a data list. */
export function listValuesOf(questions: Question[], answers: unknown[]): ListValues {
  return questions.flatMap(({ dataList, path, parts }) => [
    ...(dataList ? [[dataList, valuesAt(answers, path).flat()] as const] : []),
    ...listValuesOf(parts, answers),
  ]);
}

/** A question's answer on one line, with labels. `holder` is `depth` keys into the answers. */
export function cellText(
  question: Question,
  holder: unknown,
  lists: ListLabels,
  depth = 0,
): string {
  const otherText = question.parts.find(({ name }) => name === `${question.name}__other_text`);
  const describe = (value: unknown): string => {
    if (Array.isArray(value))
      return joined(value.map(describe), question.kind === "GROUP" ? " | " : ", ");
    if (question.kind === "GROUP" && isJsonObject(value)) {
      const parts = question.parts.map((part) => {
        const text = cellText(part, value, lists, question.path.length);
        return text && `${part.ownTitle}: ${text}`;
      });
      return joined(parts, "; ") || summarize(value);
    }
    const key = choiceKey(value);
    const label =
      question.labels.get(key) ?? lists.get(question.dataList ?? "")?.get(key) ?? summarize(value);
    return value === "other" && otherText
      ? joined([label, cellText(otherText, holder, lists, depth)], ": ")
      : label;
  };
  return joined(valuesAt(holder, question.path.slice(depth)).map(describe), " | ");
}

/** One value for each repeat that the path passes through. */
function valuesAt(value: unknown, [key, ...rest]: string[]): unknown[] {
  if (key === undefined) return value == null ? [] : [value];
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, [key, ...rest]));
  return isJsonObject(value) && Object.hasOwn(value, key) ? valuesAt(value[key], rest) : [];
}

function joined(texts: string[], separator: string): string {
  return texts.filter(Boolean).join(separator);
}
