import { FormgateError } from "../errors.js";
import type { ChoiceSearch } from "../generated/schema.js";
import { searchable } from "../search.js";
import {
  ListModel,
  Serializer,
  settings,
  type DropdownListModel,
  type Question,
  type SurveyModel,
} from "survey-core";
import { awaitRetry } from "./awaitRetry.js";
import { isJsonObject, type JsonObject } from "./json.js";
import { MOST_PER_SEARCH, type ListPage, type ListSource } from "./listSource.js";
import { placesIn } from "./places.js";

const NOTHING: ListPage = { items: [], totalCount: 0 };

// A matrix column has the properties of its cells' type.
for (const type of ["dropdown", "tagbox"]) Serializer.addProperty(type, "dataList");

// SurveyJS searches a dropdown's choices itself, also those that the server has found.
const { normalizeTextCallback } = settings.comparator;
settings.comparator.normalizeTextCallback = (text, reason) => {
  const normalized = normalizeTextCallback(text, reason);
  return reason === "filter" ? searchable(normalized) : normalized;
};

// A list that begins with an item, such as Other, makes its "Loading…" row before it is told what
// to do when that scrolls into view, and would never load a second page.
ListModel.prototype.setLoadingIndicatorVisibilityObserver = function (this: ListModel, handler) {
  this.loadingIndicatorVisibilityObserver = handler;
  if (!this.isAllDataLoaded && this.actions.length > 0)
    this.loadingIndicator.initLoadingIndicatorVisibilityObserver(handler);
};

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
    const { locale } = survey;
    const page = key ? await source(key, { ...given, locale: locale || null }) : null;
    // SurveyJS doesn't ask for labels again while it is waiting for some.
    return survey.locale === locale ? (page ?? NOTHING) : search(question, given);
  };

  const latest = new WeakMap<Question, object>();
  survey.onChoicesLazyLoad.add(async (_, { question, filter, skip, take, setItems }) => {
    const wanted = { text: filter || "", skip, take: Math.min(take, MOST_PER_SEARCH) };
    if (skip === 0) latest.set(question, wanted);
    const firstPage = latest.get(question);
    const isLatest = (): boolean => latest.get(question) === firstPage;
    const { items, totalCount } = await persistently(() => search(question, wanted), isLatest);
    // A slow reply would be added to a later search's, even one that still waits for typing to pause.
    const typed = (question.dropdownListModel as DropdownListModel).filterString;
    if (!isLatest() || (typed && typed !== filter)) return;
    // SurveyJS wouldn't ask for a last page of one item.
    const isOneLeft = skip + items.length + 1 === totalCount;
    setItems(
      items.map(({ value, label }) => ({ value, text: label })),
      isOneLeft ? totalCount + 1 : totalCount,
    );
  });

  survey.onLocaleChangedEvent.add(() => {
    // SurveyJS's own list of nested questions marks every page as seen, in the progress bar too.
    for (const [question] of placesIn(survey.getAllQuestions())) {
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
    const wanted = { values: stored.slice(0, MOST_PER_SEARCH), take: MOST_PER_SEARCH };
    let items: ListPage["items"];
    let locale: string;
    // SurveyJS doesn't ask again for a change of language while it is still waiting.
    do {
      locale = survey.locale;
      ({ items } = await search(question, wanted).catch(() => NOTHING));
    } while (locale !== survey.locale);
    setItems(stored.map((value) => items.find((item) => item.value === value)?.label ?? value));
  });
}

/** SurveyJS has no place for a failure, and would call the list empty. It shows "Loading…" instead. */
async function persistently(
  search: () => Promise<ListPage>,
  isWanted: () => boolean,
): Promise<ListPage> {
  for (let failures = 1; isWanted(); failures++) {
    try {
      return await search();
    } catch (error) {
      if (!(error instanceof FormgateError && error.isTransient)) break;
      await awaitRetry(failures);
    }
  }
  return NOTHING;
}
