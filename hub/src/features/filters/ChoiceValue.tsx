import { matchesSearch } from "@formgate/client";
import { MultiSelect, Select, type BoxProps, type OptionsFilter } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { MOST_OPTIONS } from "../../ui/fields";
import { useListLabels } from "../lists/useListLabels";
import { useListSearch } from "../lists/useListSearch";
import { choiceKey, type Question } from "./questions";

interface Props extends BoxProps {
  question: Question;
  values: unknown[];
  isList: boolean;
  onChange: (value: unknown) => void;
}

/** Picks among a question's own choices and those of its data list. */
export function ChoiceValue({ question, values, isList, onChange, ...props }: Props): ReactNode {
  const { dataList, choices } = question;
  const keys = values.map(choiceKey);
  const [typed, setTyped] = useState("");
  const listed = useListLabels(dataList ? [[dataList, keys]] : []).get(dataList ?? "");
  const labelOf = (key: string): string => question.labels.get(key) ?? listed?.get(key) ?? key;
  // A single pick's label fills the field, and is no search.
  const search = !isList && keys.map(labelOf).includes(typed) ? "" : typed;
  const found = new Map(useListSearch(dataList, search).map(({ value, label }) => [value, label]));
  const labels = new Map([...found, ...question.labels]);
  for (const key of keys) if (!labels.has(key)) labels.set(key, labelOf(key));
  const stored = (key: string): unknown =>
    choices.find(({ value }) => choiceKey(value) === key)?.value ?? key;
  // The server also matches values.
  const filter: OptionsFilter = ({ options }) =>
    options.filter(
      (option) =>
        "value" in option && (found.has(option.value) || matchesSearch(option.label, search)),
    );
  const shared = {
    ...props,
    searchable: true,
    limit: MOST_OPTIONS,
    nothingFoundMessage: "No such choice",
    data: [...labels].map(([value, label]) => ({ value, label })),
    ...(dataList && { filter, onSearchChange: setTyped }),
  };
  const placeholder = dataList ? "Type to find a choice" : "Choose";

  return isList ? (
    <MultiSelect
      {...shared}
      placeholder={keys.length > 0 ? undefined : placeholder}
      value={keys}
      onChange={(picked) => onChange(picked.map(stored))}
    />
  ) : (
    <Select
      {...shared}
      placeholder={placeholder}
      value={keys[0] ?? null}
      onChange={(key) => onChange(key === null ? undefined : stored(key))}
    />
  );
}
