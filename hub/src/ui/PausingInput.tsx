import { TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useState, type ReactNode } from "react";

interface Props extends Omit<TextInputProps, "value" | "onChange"> {
  value: string;
  onChange: (value: string) => void;
}

/** Reports its text when typing pauses. */
export function PausingInput({ value, onChange, ...props }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const report = useDebouncedCallback(onChange, 250);
  if (typed === value) setTyped(undefined);
  return (
    <TextInput
      {...props}
      value={typed ?? value}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        report(currentTarget.value);
      }}
    />
  );
}
