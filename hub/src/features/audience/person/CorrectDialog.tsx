import { check, UpdatePersonDocument } from "@formgate/client";
import { Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { useMutate } from "../../../app/api";
import { REQUIRED } from "../../../ui/fields";
import { FormDialog } from "../../../ui/FormDialog";
import { useAction } from "../../../ui/useAction";
import { MATCH_KEYS } from "../matchKeys";
import type { Audience, Person } from "../overview";

interface Props {
  audience: Audience;
  person: Person;
  onClose: () => void;
}

/** Corrects the address or ID that identifies a person. */
export function CorrectDialog({ audience, person, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const { label, noun } = MATCH_KEYS[audience.matchKey];
  const fields = useForm({ initialValues: { identifier: person.identifier } });
  const save = useAction(async () => {
    const input = { id: person.id, ...fields.getValues() };
    check((await mutate(UpdatePersonDocument, { input })).updateParticipant);
    onClose();
  }, fields);
  return (
    <FormDialog title={`Correct the ${noun}`} submitLabel="Save" action={save} onClose={onClose}>
      <TextInput
        label={label}
        inputMode={audience.matchKey === "EMAIL" ? "email" : "text"}
        autoCapitalize="none"
        spellCheck={false}
        data-autofocus
        {...REQUIRED}
        {...fields.getInputProps("identifier")}
      />
      <Text size="sm">
        They keep their values{person.submissionId && " and their response"}.
        {person.linkIssuedAt &&
          " Their personal link stops working, since it may have reached someone else. To send a new one, invite newcomers in a campaign, or copy it here."}
      </Text>
    </FormDialog>
  );
}
