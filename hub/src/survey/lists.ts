import type { ChoiceSearch } from "@formgate/client";
import { Serializer, type Question, type SurveyModel } from "survey-core";
import { isJsonObject, type JsonObject } from "./json";
import { unwrapped } from "./places";

export interface ListPage {
  items: readonly { value: string; label: string }[];
  totalCount: number;
}

/** Searches the data list with this key, as `listChoices` and `DataList.choices` do. */
export type ListSource = (
  key: string,
  search: Partial<ChoiceSearch>,
) => Promise<ListPage | null | undefined>;

export const MOST_PER_SEARCH = 100;

// A matrix column has the properties of its cells' type.
for (const type of ["dropdown", "tagbox"]) Serializer.addProperty(type, "dataList");

/** A copy in which each question on a data list asks for its choices as they are needed. */
export function withLazyLists(definition: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(definition), (_, part: unknown) => {
    if (!isJsonObject(part) || !(part.type ?? part.name)) return part;
    if (Array.isArray(part.columns))
      return { ...part, columns: part.columns.map((column) => typedColumn(column, part)) };
    return part.dataList ? { ...part, choicesLazyLoadEnabled: true } : part;
  }) as JsonObject;
}

/** SurveyJS drops a dropdown's properties from a column that leaves its type to the matrix. */
function typedColumn(column: unknown, matrix: JsonObject): unknown {
  if (!isJsonObject(column) || !column.dataList) return column;
  const hasType = column.cellType && column.cellType !== "default";
  return hasType ? column : { ...column, cellType: matrix.cellType ?? "dropdown" };
}

export function connectLists(survey: SurveyModel, source: ListSource): void {
  const search = async (question: Question, given: Partial<ChoiceSearch>): Promise<ListPage> => {
    const key = question.dataList as string | undefined;
    const locale = survey.locale || null;
    // SurveyJS has no place for a failure, and asks again when the list is next opened.
    const page = key ? await source(key, { ...given, locale }).catch(() => null) : null;
    return page ?? { items: [], totalCount: 0 };
  };

  const latest = new WeakMap<Question, unknown>();
  survey.onChoicesLazyLoad.add(async (_, { question, filter, skip, take, setItems }) => {
    latest.set(question, filter);
    const { items, totalCount } = await search(question, {
      text: filter || "",
      skip,
      take: Math.min(take, MOST_PER_SEARCH),
    });
    // A slow reply to an earlier search would be added to the later one's.
    if (latest.get(question) !== filter) return;
    setItems(
      items.map(({ value, label }) => ({ value, text: label })),
      totalCount,
    );
  });

  survey.onLocaleChangedEvent.add(() => {
    for (const question of survey.getAllQuestions(false, false, true).map(unwrapped)) {
      if (question.dataList)
        (question.updateSelectedItemValues as (() => void) | undefined)?.call(question);
    }
  });

  survey.onGetChoiceDisplayValue.add(async (_, { question, values, setItems }) => {
    if (!question.dataList) {
      setItems([]);
      return;
    }
    const stored = values.map(String);
    const { items } = await search(question, {
      values: stored.slice(0, MOST_PER_SEARCH),
      take: MOST_PER_SEARCH,
    });
    setItems(stored.map((value) => items.find((item) => item.value === value)?.label ?? value));
  });
}
