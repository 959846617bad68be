import { FormNamesDocument } from "@formgate/client";
import { Select } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState, type ReactNode } from "react";
import { useLoad } from "../../app/api";
import { describeError } from "../../ui/ErrorAlert";

export interface NamedForm {
  id: string;
  name: string;
}

interface Props {
  initial: NamedForm | undefined;
  error: ReactNode;
  onChange: (formId: string | null) => void;
}

/** The server searches, since a workspace can have more forms than one page holds. */
export function FormSelect({ initial, error, onChange }: Props): ReactNode {
  const [chosen, setChosen] = useState(initial);
  const [typed, setTyped] = useState(initial?.name ?? "");
  const [search] = useDebouncedValue(typed === chosen?.name ? "" : typed, 250);
  const load = useLoad(FormNamesDocument, { search });
  const found = load.data?.forms.items ?? [];
  const forms = chosen && !found.some(({ id }) => id === chosen.id) ? [...found, chosen] : found;
  return (
    <Select
      label="Form"
      description="Type to find one. Without one, it covers all forms, and those made later."
      placeholder="All forms"
      nothingFoundMessage="No form matches"
      searchable
      clearable
      allowDeselect={false}
      clearButtonProps={{ "aria-label": "Cover all forms" }}
      data={forms.map(({ id, name }) => ({ value: id, label: name }))}
      filter={({ options }) => options}
      value={chosen?.id ?? null}
      searchValue={typed}
      onSearchChange={setTyped}
      onChange={(id) => {
        setChosen(forms.find((form) => form.id === id));
        onChange(id);
      }}
      error={error ?? (load.error && describeError(load.error))}
    />
  );
}
