import { MultiSelect, NativeSelect, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { inputOfType } from "../../../ui/fields";
import { listOf, plain } from "../definition/paths";
import type { Answer } from "../definition/subjects";
import { CommitInput } from "./CommitInput";

interface Props {
  answer: Answer;
  isList: boolean;
  value: unknown;
  /** Returns what is wrong with the value, if it can't be taken. */
  onChange: (value: unknown) => string | undefined;
  naming: { label: string } | { "aria-label": string };
  /** What to call having none, where that can be chosen. */
  none?: string;
}

/** Takes a value that a question could be answered with. */
export function AnswerInput({ answer, isList, value, onChange, naming, none }: Props): ReactNode {
  const given = (isList ? listOf(value) : [value]).filter((each) => plain(each) !== "");
  const strays = given
    .filter((each) => !answer.choices.some((choice) => plain(choice.value) === plain(each)))
    .map((each) => ({
      value: each,
      label: `${plain(each)}${answer.choices.length ? " (not a choice)" : ""}`,
    }));
  const choices = new Map([...answer.choices, ...strays].map((each) => [plain(each.value), each]));
  const data = [...choices].map(([key, { label }]) => ({ value: key, label }));
  const valueOf = (key: string): unknown => choices.get(key)?.value;

  if (isList)
    return (
      <MultiSelect
        {...naming}
        data={data}
        value={given.map(plain)}
        onChange={(keys) => onChange(keys.map(valueOf))}
      />
    );
  if (answer.choices.length > 0)
    return (
      <NativeSelect
        {...naming}
        data={
          none || given.length === 0 ? [{ value: "", label: none ?? "Choose…" }, ...data] : data
        }
        value={plain(value)}
        onChange={({ currentTarget }) => onChange(valueOf(currentTarget.value))}
      />
    );
  const isNumber = answer.shape === "number" && given.every((each) => typeof each === "number");
  const isDate =
    answer.shape === "date" && given.every((each) => /^\d+-\d\d-\d\d$/.test(plain(each)));
  if (!isNumber && !isDate)
    return (
      <CommitInput
        {...naming}
        value={plain(value)}
        onCommit={(text) => onChange(text || undefined)}
      />
    );
  return (
    <TextInput
      {...naming}
      {...inputOfType(answer.shape)}
      step="any"
      value={typeof value === "number" ? value : plain(value)}
      onChange={({ currentTarget: input }) =>
        onChange(input.value ? (isNumber ? input.valueAsNumber : input.value) : undefined)
      }
    />
  );
}
