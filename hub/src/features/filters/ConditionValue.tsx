import type { AnswerCondition } from "@formgate/client";
import { Group, MultiSelect, NativeSelect, Select, TagsInput } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { PausingInput } from "../../ui/PausingInput";
import { takesList, valuesOf } from "./operators";
import { choiceKey, type Question } from "./questions";
import { MOST_OPTIONS } from "./QuestionSelect";

interface Props {
  question: Question | undefined;
  condition: AnswerCondition;
  onChange: (value: unknown) => void;
}

const SHARED = { "aria-label": "Value", flex: "2 1 10rem", miw: 0 };

/** The input that suits a condition's question and operator. */
export function ConditionValue({ question, condition, onChange }: Props): ReactNode {
  const values = valuesOf(condition);
  const isList = takesList(question, condition.operator) || values.length > 1;

  if (question && question.choices.length > 0) {
    const keys = values.map(choiceKey);
    const labels = new Map([
      ...question.labels,
      ...keys.map((key) => [key, question.labels.get(key) ?? key] as const),
    ]);
    const stored = (key: string): unknown =>
      question.choices.find(({ value }) => choiceKey(value) === key)?.value ?? key;
    const list = {
      ...SHARED,
      searchable: true,
      limit: MOST_OPTIONS,
      data: [...labels].map(([value, label]) => ({ value, label })),
    };
    return isList ? (
      <MultiSelect
        {...list}
        placeholder={keys.length > 0 ? undefined : "Choose"}
        value={keys}
        onChange={(picked) => onChange(picked.map(stored))}
      />
    ) : (
      <Select
        {...list}
        placeholder="Choose"
        value={keys[0] ?? null}
        onChange={(key) => onChange(key === null ? undefined : stored(key))}
      />
    );
  }

  const texts = values.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
  if (isList)
    return (
      <TagsInput
        {...SHARED}
        placeholder="Type, then press Enter"
        value={texts}
        onChange={onChange}
      />
    );
  const [text = ""] = texts;
  if (question?.kind === "DATE") return <Moment value={text} onChange={onChange} />;
  const type = question?.kind === "NUMBER" ? "number" : "text";
  return (
    <PausingInput
      {...SHARED}
      type={type}
      step="any"
      placeholder="Value"
      value={text}
      onChange={onChange}
    />
  );
}

const UNITS = [
  { value: "date", label: "Day", pattern: /^\d+-\d+-\d+$/ },
  { value: "month", label: "Month", pattern: /^\d+-\d+$/ },
  { value: "time", label: "Time", pattern: /^\d+:/ },
  { value: "datetime-local", label: "Day and time", pattern: /T/ },
];

/** One kind of question covers days, months and times, so the user says which this is. */
function Moment({
  value,
  onChange,
}: {
  value: string;
  onChange: (value: string) => void;
}): ReactNode {
  const written = UNITS.find(({ pattern }) => pattern.test(value))?.value;
  const [chosen, choose] = useState(written ?? "date");
  const unit = written ?? chosen;
  return (
    <Group gap="xs" flex={SHARED.flex}>
      <PausingInput {...SHARED} key={unit} type={unit} value={value} onChange={onChange} />
      <NativeSelect
        aria-label="Unit"
        data={UNITS.map(({ value, label }) => ({ value, label }))}
        value={unit}
        onChange={({ currentTarget }) => {
          choose(currentTarget.value);
          onChange("");
        }}
      />
    </Group>
  );
}
