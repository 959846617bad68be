import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useState, type ReactNode } from "react";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** Reports its text when typing pauses. */
export function SearchInput({ label, value, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const report = useDebouncedCallback(onChange, 250);
  if (typed === value) setTyped(undefined);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={16} />}
      flex="1 1 12rem"
      value={typed ?? value}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        report(currentTarget.value);
      }}
    />
  );
}
