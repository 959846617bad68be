import {
  check,
  CreatePersonPropertyDocument,
  UpdatePersonPropertyDocument,
} from "@formgate/client";
import { Checkbox, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../../app/api";
import { REQUIRED } from "../../../ui/fields";
import { FormDialog } from "../../../ui/FormDialog";
import { useAction } from "../../../ui/useAction";
import type { Property } from "../overview";
import { hasChoices, TYPE_LABELS } from "./types";
import { variableNameFor } from "./variableName";

interface Props {
  formId: string;
  /** Without it, one is added. */
  property?: Property;
  /** What a new one starts with. */
  suggested?: Pick<Property, "label" | "variableName">;
  onClose: () => void;
}

export function PropertyDialog({ formId, property, suggested, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const start = property ?? suggested;
  const [isNamed, setNamed] = useState(start !== undefined);
  const fields = useForm({
    initialValues: {
      label: start?.label ?? "",
      variableName: start?.variableName ?? "",
      type: property?.type ?? "TEXT",
      choices: property?.choices.join("\n") ?? "",
      allowsOther: property?.allowsOther ?? false,
      isShared: property?.isShared ?? false,
    },
  });
  const { label, variableName, type, choices, allowsOther, isShared } = fields.getValues();

  const save = useAction(async () => {
    const lines = choices.split("\n").filter((line) => line.trim());
    const details = { label, isShared, ...(hasChoices(type) && { choices: lines, allowsOther }) };
    if (property) {
      // Only what was changed is sent, so the choices that an import added meanwhile are kept.
      const changes = Object.entries(details).filter(([name]) => fields.isDirty(name));
      const input = { id: property.id, ...Object.fromEntries(changes) };
      check((await mutate(UpdatePersonPropertyDocument, { input })).updateAudienceProperty);
    } else {
      const input = { formId, variableName, type, ...details };
      check((await mutate(CreatePersonPropertyDocument, { input })).createAudienceProperty);
    }
    onClose();
  }, fields);

  return (
    <FormDialog
      title={property ? "Edit property" : "New property"}
      submitLabel={property ? "Save property" : "Create property"}
      action={save}
      onClose={onClose}
    >
      <TextInput
        label="Label"
        description="What you see in the Hub."
        placeholder="First name"
        data-autofocus
        {...REQUIRED}
        {...fields.getInputProps("label")}
        onInput={({ currentTarget }) => {
          if (!isNamed) fields.setFieldValue("variableName", variableNameFor(currentTarget.value));
        }}
      />
      <TextInput
        label="Variable name"
        description={`The form reads it as {${variableName || "first_name"}}. Neither it nor the type can be changed later.`}
        autoCapitalize="none"
        spellCheck={false}
        disabled={property !== undefined}
        {...REQUIRED}
        {...fields.getInputProps("variableName")}
        onInput={() => setNamed(true)}
      />
      <NativeSelect
        label="Type"
        data={Object.entries(TYPE_LABELS).map(([value, label]) => ({ value, label }))}
        disabled={property !== undefined}
        {...fields.getInputProps("type")}
      />
      {hasChoices(type) && (
        <>
          <Textarea
            label="Choices"
            description={`One on each line.${property ? " People keep a value that is no longer a choice." : ""}`}
            autosize
            minRows={3}
            maxRows={10}
            {...fields.getInputProps("choices")}
          />
          <Checkbox
            label="Allow other values too"
            {...fields.getInputProps("allowsOther", { type: "checkbox" })}
          />
        </>
      )}
      <Checkbox
        label="Share with whoever holds the person's link"
        description="For a page of your own that reads it. Otherwise it leaves the server only if the form names it."
        {...fields.getInputProps("isShared", { type: "checkbox" })}
      />
    </FormDialog>
  );
}
