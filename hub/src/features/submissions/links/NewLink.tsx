import { CreateSubmissionLinkDocument, unwrap, type LinkGrant } from "@formgate/client";
import { Checkbox, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { useMutate } from "../../../app/api";
import { FormDialog } from "../../../ui/FormDialog";
import { useAction } from "../../../ui/useAction";
import type { FullResponse } from "../detail/response";

const DAY = 24 * 60;
const LIFETIMES = Object.entries({
  "1 hour": 60,
  "1 day": DAY,
  "7 days": 7 * DAY,
  "30 days": 30 * DAY,
  "60 days": 60 * DAY,
}).map(([label, minutes]) => ({ label, value: String(minutes) }));

const GRANTS: { value: LinkGrant; label: string; description?: string }[] = [
  { value: "VIEW", label: "View" },
  { value: "EDIT", label: "Edit", description: "Finish the response, or change it afterwards." },
  { value: "EXPORT", label: "Export", description: "Download its answers and files as a ZIP." },
];

interface Props {
  response: FullResponse;
  /** Those that are ticked at first. */
  grants: LinkGrant[];
  onCreated: (url: string) => void;
  onClose: () => void;
}

export function NewLink({ response, grants, onCreated, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const fields = useForm<{ grants: LinkGrant[]; minutes: string; note: string }>({
    initialValues: { grants: ["VIEW", ...grants], minutes: String(7 * DAY), note: "" },
  });
  const create = useAction(async () => {
    const { grants, minutes, note } = fields.getValues();
    const { createSubmissionLink } = await mutate(CreateSubmissionLinkDocument, {
      input: {
        submissionId: response.id,
        grants,
        minutes: Number(minutes),
        note: note.trim() || null,
      },
    });
    onCreated(unwrap(createSubmissionLink, "url"));
    onClose();
  }, fields);

  return (
    <FormDialog title="New link" submitLabel="Create link" action={create} onClose={onClose}>
      <TextInput
        label="Note (optional)"
        description="Such as who it is for. The history names their edits by it."
        data-autofocus
        {...fields.getInputProps("note")}
      />
      <Checkbox.Group label="Whoever has it can" {...fields.getInputProps("grants")}>
        <Stack gap="xs" mt={6}>
          {GRANTS.filter(({ value }) => response.allowedActions.includes(value)).map((grant) => (
            <Checkbox key={grant.value} {...grant} disabled={grant.value === "VIEW"} />
          ))}
        </Stack>
      </Checkbox.Group>
      <NativeSelect label="Expires in" data={LIFETIMES} {...fields.getInputProps("minutes")} />
    </FormDialog>
  );
}
