import {
  Autocomplete,
  MultiSelect,
  NativeSelect,
  Select,
  SimpleGrid,
  TagsInput,
  Textarea,
  TextInput,
} from "@mantine/core";
import type { ReactNode } from "react";
import { inputOfType, MOST_OPTIONS } from "../../../ui/fields";
import { valueOf, type Holder, type Value, type Variable } from "../values";
import type { Edits } from "./useEdits";

const YES_OR_NO = [
  { value: "", label: "Not filled in" },
  { value: "true", label: "Yes" },
  { value: "false", label: "No" },
];
const TO_THE_MINUTE = /^(.{16})?$/;

interface Props {
  properties: Variable[];
  /** Without one, every input starts empty. */
  person?: Holder;
  edits: Edits;
}

export function ValueInputs({ properties, person, edits }: Props): ReactNode {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm" style={{ overflowWrap: "anywhere" }}>
      {properties.map((property) => (
        <ValueInput
          key={property.id}
          property={property}
          saved={person ? valueOf(person, property) : null}
          edits={edits}
        />
      ))}
    </SimpleGrid>
  );
}

function ValueInput(props: { property: Variable; saved: Value; edits: Edits }): ReactNode {
  const { property, saved, edits } = props;
  const { variableName, label, type, choices, allowsOther } = property;
  const value = edits.values.has(variableName) ? edits.values.get(variableName) : saved;
  const onChange = (changed: Value): void => edits.set(variableName, changed);
  const path = `values.${variableName}`;
  const common = { label, error: edits.errors[path], "data-path": path, autoComplete: "off" };
  const text = String(value ?? "");
  const typed = {
    ...common,
    value: text,
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  // A person keeps a value that is no longer a choice.
  const data = [...new Set([...choices, ...[saved ?? []].flat().map(String)])];
  const picked = { ...common, data, limit: MOST_OPTIONS, onChange };

  switch (type) {
    case "TEXT":
      // A single line would drop the line breaks of an imported text.
      return String(saved).includes("\n") ? (
        <Textarea autosize {...typed} />
      ) : (
        <TextInput {...typed} />
      );
    case "NUMBER":
      return <TextInput type="number" step="any" {...typed} />;
    case "BOOLEAN":
      return <NativeSelect data={YES_OR_NO} {...typed} />;
    case "DATE":
      return <TextInput {...inputOfType("date")} {...typed} />;
    case "DATE_TIME":
      // The browser's picker has no place for seconds or an offset.
      return (
        <TextInput
          {...inputOfType(TO_THE_MINUTE.test(String(saved ?? "")) ? "datetime-local" : "text")}
          {...typed}
        />
      );
    case "SINGLE_CHOICE":
      return allowsOther ? (
        <Autocomplete {...picked} value={text} />
      ) : (
        <Select {...picked} searchable clearable value={text || null} />
      );
    case "MULTIPLE_CHOICE": {
      const chosen = Array.isArray(value) ? value : [];
      return allowsOther ? (
        <TagsInput {...picked} splitChars={[]} value={chosen} />
      ) : (
        <MultiSelect {...picked} searchable value={chosen} />
      );
    }
  }
}
