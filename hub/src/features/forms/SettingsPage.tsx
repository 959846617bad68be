import {
  DeleteFormDocument,
  FormDocument,
  unwrap,
  UpdateFormDocument,
  type FormFieldsFragment,
} from "@formgate/client";
import {
  Button,
  Group,
  Paper,
  Radio,
  Stack,
  Switch,
  Text,
  Textarea,
  TextInput,
  Title,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { request, useMutate } from "../../app/api";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { SAVED, UnsavedGuard } from "../../ui/UnsavedGuard";
import { useAction } from "../../ui/useAction";
import { Quotas } from "../quotas/Quotas";
import { useHasReporting } from "../sessions/viewer";
import { FlatRows } from "./FlatRows";
import { useCurrentForm } from "./FormLayout";
import { FormLink } from "./FormLink";
import { allows } from "./tabs";

export function SettingsPage(): ReactNode {
  const form = useCurrentForm();
  const hasReporting = useHasReporting();
  const mayRebuild = allows(form, "EDIT") && allows(form, "VIEW_SUBMISSIONS");
  return (
    <Stack maw={640}>
      {allows(form, "EDIT") && (
        <Paper p="lg">
          <Details form={form} />
        </Paper>
      )}
      {form.activeVersion && (
        <Paper p="lg">
          <Title order={2} mb="sm">
            Link
          </Title>
          <FormLink url={form.url} />
        </Paper>
      )}
      {form.activeVersion && allows(form, "MANAGE_QUOTAS") && <Quotas formId={form.id} />}
      {form.activeVersion && hasReporting && mayRebuild && (
        <Paper p="lg">
          <FlatRows formId={form.id} />
        </Paper>
      )}
      {allows(form, "DELETE") && (
        <Paper p="lg">
          <Deletion form={form} />
        </Paper>
      )}
    </Stack>
  );
}

function settingsOf({
  name,
  description,
  isPublic,
  isEnabled,
  answerChecking,
}: FormFieldsFragment) {
  return { name, description: description ?? "", isPublic, isEnabled, answerChecking };
}

function Details({ form }: { form: FormFieldsFragment }): ReactNode {
  const mutate = useMutate();
  const fields = useForm({ initialValues: settingsOf(form) });
  const save = useAction(async () => {
    // Only what was changed here is sent, on the newest revision, so others' changes are kept.
    const changes = Object.entries(fields.getValues())
      .filter(([name]) => fields.isDirty(name))
      .map(([name, value]) => [name, name === "description" ? value || null : value] as const);
    const { revision } = (await request(FormDocument, { id: form.id })).form ?? form;
    const { updateForm } = await mutate(UpdateFormDocument, {
      input: { id: form.id, revision, ...Object.fromEntries(changes) },
    });
    const saved = settingsOf(unwrap(updateForm, "form"));
    fields.setValues(saved);
    fields.resetDirty(saved);
    notifications.show({ message: "Settings saved" });
  }, fields);

  return (
    <form onSubmit={fields.onSubmit(save.run)}>
      <Stack>
        <Title order={2}>Details</Title>
        <TextInput
          label="Name"
          description="Shown in the Hub. Respondents see the title in the form itself."
          required
          withAsterisk={false}
          {...fields.getInputProps("name")}
        />
        <Textarea
          label="Description"
          autosize
          minRows={2}
          {...fields.getInputProps("description")}
        />
        <Switch
          label="Public"
          description="Anyone with the link can answer, without signing in."
          {...fields.getInputProps("isPublic", { type: "checkbox" })}
        />
        <Switch
          label="Enabled"
          description="Turn this off to stop taking answers. Responses are kept."
          {...fields.getInputProps("isEnabled", { type: "checkbox" })}
        />
        <Radio.Group
          label="Answers that break the form's rules"
          description="The server checks each response as it is completed."
          {...fields.getInputProps("answerChecking")}
        >
          <Stack gap="xs" mt="xs">
            <Radio
              value="ENFORCE"
              label="Refuse"
              description="The respondent is asked to correct them. Nothing is lost meanwhile."
            />
            <Radio
              value="FLAG"
              label="Accept and flag"
              description="The response is marked, and says what was wrong."
            />
            <Radio
              value="OFF"
              label="Don't check"
              description="Whatever is sent is stored, unknown keys too."
            />
          </Stack>
        </Radio.Group>
        <ErrorAlert error={save.error} />
        <Group>
          <Button type="submit" disabled={!fields.isDirty()} loading={save.isPending}>
            Save settings
          </Button>
        </Group>
      </Stack>
      <UnsavedGuard when={fields.isDirty()} />
    </form>
  );
}

function Deletion({ form }: { form: FormFieldsFragment }): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const [isAsking, { open, close }] = useDisclosure();
  const remove = useAction(async () => {
    const { deleteForm } = await mutate(DeleteFormDocument, { input: { id: form.id } });
    unwrap(deleteForm, "deletedId");
    notifications.show({ message: `Deleted “${form.name}”` });
    await navigate("/", { replace: true, state: SAVED });
  });

  return (
    <Stack align="flex-start" gap="sm">
      <Title order={2}>Delete</Title>
      <Text size="sm" c="dimmed">
        Removes the form with all its versions and responses. Export them first if you need them.
      </Text>
      <Button color="red" variant="light" onClick={open}>
        Delete this form
      </Button>
      <ConfirmDialog
        opened={isAsking}
        title="Delete this form?"
        confirmLabel="Delete form"
        isPending={remove.isPending}
        onConfirm={remove.run}
        onCancel={close}
      >
        <Text>“{form.name}” and all its responses will be deleted. This cannot be undone.</Text>
        <ErrorAlert error={remove.error} />
      </ConfirmDialog>
    </Stack>
  );
}
