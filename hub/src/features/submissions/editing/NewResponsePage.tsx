import { ActiveDefinitionDocument, FormgateError, type FormFieldsFragment } from "@formgate/client";
import { Button, Checkbox, Paper, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useState, type ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { useLoad } from "../../../app/api";
import { NoAccess } from "../../../app/Fallbacks";
import type { JsonObject } from "../../../survey/json";
import { ErrorAlert } from "../../../ui/ErrorAlert";
import { Loaded } from "../../../ui/Loaded";
import { Section } from "../../../ui/Section";
import { useHold } from "../../../ui/unsaved";
import { useAction } from "../../../ui/useAction";
import { useCurrentForm } from "../../forms/FormLayout";
import { allows } from "../../forms/tabs";
import { useMayReadPeople, usePerson } from "../../variables/people";
import { ValueList } from "../../variables/ValueList";
import { listPath, responsePath, type Arrival } from "../paths";
import { announceSaved } from "./outcome";
import { Sheet } from "./sheet";
import { SheetView } from "./SheetView";
import { useEntry } from "./useEntry";

export function NewResponsePage(): ReactNode {
  const form = useCurrentForm();
  // Unsaved work outlasts a lost permission.
  const [isAllowed] = useState(allows(form, "ANSWER_ON_BEHALF"));
  const load = useLoad(ActiveDefinitionDocument, { id: form.id });
  if (!isAllowed) return <NoAccess />;
  return (
    <Loaded load={load}>
      {(data) =>
        data.form?.activeVersion ? (
          <Entry form={form} definition={data.form.activeVersion.definition as JsonObject} />
        ) : (
          <Text>Publish the form first.</Text>
        )
      }
    </Loaded>
  );
}

function Entry({
  form,
  definition,
}: {
  form: FormFieldsFragment;
  definition: JsonObject;
}): ReactNode {
  const formId = form.id;
  const enter = useEntry();
  const navigate = useNavigate();
  const [{ sheet, turn }, setShown] = useState(() => ({ sheet: new Sheet(definition), turn: 0 }));
  const [isEdited, { open: noteEdit }] = useDisclosure();
  const fields = useForm({ initialValues: { submitter: "", isTest: false } });
  const release = useHold("changes", isEdited || fields.isDirty());
  const { submitter, isTest } = fields.getValues();
  const lookup = usePerson(formId, useMayReadPeople(form) ? submitter.trim() : "");
  // The server gives a test person's values only to a test.
  const person = lookup.person?.isTest && !isTest ? undefined : lookup.person;
  const variables = person?.values as JsonObject | undefined;
  if (variables !== sheet.variables)
    setShown({ sheet: sheet.forPerson(variables), turn: turn + 1 });

  const save = useAction(async (complete: boolean) => {
    const answers = await sheet.answers();
    const reply = await enter({
      formId,
      answers,
      complete,
      isTest,
      submitter: submitter.trim() || null,
    }).catch(explainSize);
    sheet.refuse(reply.errors);
    const { id, allowedActions } = announceSaved(reply);
    // The list leaves out tests and prefilled responses unless it is asked for them.
    const search = new URLSearchParams({
      ...(!complete && { show: "all" }),
      ...(isTest && { tests: "INCLUDE" }),
    }).toString();
    const state: Arrival = {
      cameFrom: { ids: [], list: { pathname: listPath(formId), search } },
      isHandedOver: !complete && allowedActions.includes("EDIT"),
    };
    release();
    await navigate(responsePath(formId, id), { state, replace: true });
  }, fields);

  return (
    <Stack maw={860}>
      <Section
        title="Enter a response"
        text="Complete it for someone, or fill in what you know and hand them a link to finish it."
      >
        <Paper p="md">
          <Stack gap="sm">
            <TextInput
              label="Submitter (optional)"
              description="A member's address, or any name or ID for someone else."
              {...fields.getInputProps("submitter")}
            />
            <Checkbox
              label="It is a test"
              description="Tests fill no quota, and the list leaves them out unless asked."
              {...fields.getInputProps("isTest", { type: "checkbox" })}
            />
            <ErrorAlert error={lookup.error} />
            {variables && (
              <Stack component="section" aria-label="The person's values" gap={6}>
                <Text size="sm">This person is in the audience, so the form has their values.</Text>
                <ValueList values={variables} />
              </Stack>
            )}
          </Stack>
        </Paper>
      </Section>
      <SheetView key={turn} sheet={sheet} error={save.error} onEdit={noteEdit}>
        <Button component={Link} to={listPath(formId)} variant="subtle" color="gray">
          Cancel
        </Button>
        <Button
          variant="default"
          disabled={save.isPending || lookup.isPending}
          onClick={() => save.run(false)}
        >
          Save as prefilled
        </Button>
        <Button loading={save.isPending} disabled={lookup.isPending} onClick={() => save.run(true)}>
          Save and complete
        </Button>
      </SheetView>
    </Stack>
  );
}

function explainSize(error: unknown): never {
  if (!(error instanceof FormgateError && error.code === "LIMIT_EXCEEDED")) throw error;
  throw new Error(
    `Nothing was saved. ${error.message}\nA new response carries its files inside it. Remove the large ones, save it as prefilled, and attach them with Edit answers.`,
  );
}
