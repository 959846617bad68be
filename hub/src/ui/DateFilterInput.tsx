import { TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useState, type ReactNode } from "react";
import { inputOfType } from "./fields";

export interface DateFilterInputProps extends Omit<TextInputProps, "value" | "onChange"> {
  value: string;
  onChange: (value: string) => void;
}

/** On its way to 2026, a year that is typed is 0002, 0020 and 0202. */
const SHORT_YEAR = /^0\d{3}-/;

/**
 * A date or time that filters a list. It reports once typing pauses and the year is whole.
 * It keeps what is typed meanwhile, since setting the field's value would restart the part being typed.
 */
export function DateFilterInput({
  type = "date",
  value,
  onChange,
  ...props
}: DateFilterInputProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const [wasShort, setWasShort] = useState(false);
  const report = useDebouncedCallback(onChange, 250);
  // By then `value` has caught up. Until then it may be an earlier report, even one that matches.
  const release = useDebouncedCallback(() => setTyped(undefined), 2000);
  const take = (text: string): void => {
    setTyped(text);
    release.cancel();
    if (SHORT_YEAR.test(text)) return;
    report(text);
    release();
  };
  return (
    <TextInput
      {...props}
      {...inputOfType(type)}
      value={typed ?? value}
      error={wasShort && !value && "Give the year in four digits."}
      onChange={({ currentTarget }) => {
        setWasShort(false);
        take(currentTarget.value);
      }}
      onBlur={() => {
        if (typed && SHORT_YEAR.test(typed)) {
          setWasShort(true);
          take("");
        }
        report.flush();
      }}
    />
  );
}
