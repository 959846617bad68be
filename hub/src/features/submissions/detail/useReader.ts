import { useEffect, useMemo, useState } from "react";
import type { SurveyModel } from "survey-core";
import { isJsonObject, type JsonObject } from "../../../survey/json";
import { createSurvey } from "../../../survey/model";
import { memberLists } from "../lists";

const MOST_PER_SEARCH = 100;

/** By the list's key. */
type Choices = ReadonlyMap<string, { value: string; text: string }[]>;

/**
 * A model for putting these answers into words. Its questions on data lists get the choices that
 * the answers name. Until those arrive, or if they can't be had, the stored values show.
 */
export function useReader(definition: JsonObject, answers: unknown): SurveyModel {
  const [choices, setChoices] = useState<Choices>(new Map());
  const wanted = useMemo(
    () => JSON.stringify(listValuesIn(definition, answers)),
    [definition, answers],
  );
  useEffect(() => {
    let isCurrent = true;
    lookUp(JSON.parse(wanted) as [string, string[]][]).then((found) => {
      if (isCurrent && found.size > 0) setChoices(found);
    }, console.error);
    return () => {
      isCurrent = false;
    };
  }, [wanted]);
  return useMemo(() => createSurvey(withChoices(definition, choices)), [definition, choices]);
}

function withChoices(definition: JsonObject, choices: Choices): JsonObject {
  return JSON.parse(JSON.stringify(definition), (_, part: unknown) =>
    isJsonObject(part) && typeof part.dataList === "string"
      ? {
          ...part,
          dataList: "",
          choicesLazyLoadEnabled: false,
          choices: choices.get(part.dataList) ?? [],
        }
      : part,
  ) as JsonObject;
}

function objectsIn(value: unknown): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap(objectsIn);
  return isJsonObject(value) ? [value, ...Object.values(value).flatMap(objectsIn)] : [];
}

/** Each list's key, with the values held under the names of its questions, at any depth. */
function listValuesIn(definition: JsonObject, answers: unknown): [string, string[]][] {
  const parts = objectsIn(definition);
  const listsOfTypes = new Map(
    parts.flatMap(({ name, questionJSON: inner }) =>
      isJsonObject(inner) ? [[String(name).toLowerCase(), inner.dataList] as const] : [],
    ),
  );
  const holders = objectsIn(answers);
  const values = new Map<string, string[]>();
  for (const { dataList, type, name, valueName = name } of parts) {
    const key = dataList ?? listsOfTypes.get(String(type).toLowerCase());
    if (typeof key !== "string" || typeof valueName !== "string") continue;
    const held = holders
      .flatMap((holder) => holder[valueName])
      .filter((value) => typeof value === "string" || typeof value === "number");
    values.set(key, [...new Set([...(values.get(key) ?? []), ...held.map(String)])]);
  }
  return [...values].filter(([, held]) => held.length > 0);
}

async function lookUp(wanted: [string, string[]][]): Promise<Choices> {
  const search = memberLists();
  const found = wanted.map(async ([key, all]) => {
    const choices = [];
    for (let start = 0; start < all.length; start += MOST_PER_SEARCH) {
      const values = all.slice(start, start + MOST_PER_SEARCH);
      const page = await search(key, { values, take: MOST_PER_SEARCH });
      choices.push(...(page?.items ?? []).map(({ value, label }) => ({ value, text: label })));
    }
    return [key, choices] as const;
  });
  return new Map(await Promise.all(found));
}
