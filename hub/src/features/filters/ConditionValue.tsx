import type { AnswerCondition } from "@formgate/client";
import { Group, NativeSelect, TagsInput } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { DateFilterInput } from "../../ui/DateFilterInput";
import { PausingInput } from "../../ui/PausingInput";
import { ChoiceValue } from "./ChoiceValue";
import { takesList, valuesOf } from "./operators";
import type { Question } from "./questions";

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

  if (question && (question.choices.length > 0 || question.dataList))
    return <ChoiceValue {...SHARED} {...{ question, values, isList, onChange }} />;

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
      <DateFilterInput {...SHARED} key={unit} type={unit} value={value} onChange={onChange} />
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
