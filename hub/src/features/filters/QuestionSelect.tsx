import { Select, type SelectProps } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import type { Question } from "./questions";

// A longer list is slow to open, and is searched rather than read.
export const MOST_OPTIONS = 100;

export function optionsOf(questions: Question[]): { value: string; label: string }[] {
  return questions.map(({ name, title }) => ({ value: name, label: title }));
}

interface Props extends Omit<SelectProps, "data" | "value" | "onChange"> {
  questions: Question[];
  value: string;
  onChange: (name: string) => void;
}

export function QuestionSelect({ questions, value, onChange, ...props }: Props): ReactNode {
  const options = useMemo(() => {
    const known = optionsOf(questions);
    // An address or a saved view may name a question that the form lacks.
    const isKnown = value === "" || questions.some(({ name }) => name === value);
    return isKnown ? known : [...known, { value, label: value }];
  }, [questions, value]);
  return (
    <Select
      searchable
      allowDeselect={false}
      limit={MOST_OPTIONS}
      placeholder={
        questions.length > MOST_OPTIONS ? "Type to find a question" : "Choose a question"
      }
      nothingFoundMessage="No such question"
      data={options}
      value={value || null}
      onChange={(name) => onChange(name ?? "")}
      onFocus={({ currentTarget }) => currentTarget.select()}
      {...props}
    />
  );
}
