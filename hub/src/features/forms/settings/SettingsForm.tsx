import { unwrap, UpdateFormSettingsDocument } from "@formgate/client";
import { Button, Group, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../../app/api";
import { ConfirmDialog } from "../../../ui/ConfirmDialog";
import { ErrorAlert } from "../../../ui/ErrorAlert";
import { UnsavedGuard } from "../../../ui/UnsavedGuard";
import { useAction } from "../../../ui/useAction";
import { revisionOf } from "../stored";
import { Access } from "./Access";
import { Details } from "./Details";
import { Responses } from "./Responses";
import classes from "./settings.module.css";
import { changesIn, lastingEffects, metadataProblem, valuesOf, type Settings } from "./values";

interface Props {
  form: Settings;
  /** The workspace's. */
  usualResumeHours: number | null;
}

export function SettingsForm({ form, usualResumeHours }: Props): ReactNode {
  const mutate = useMutate();
  const fields = useForm({
    initialValues: valuesOf(form),
    validate: { metadata: metadataProblem },
  });
  const [effects, setEffects] = useState<string[]>([]);
  const save = useAction(async () => {
    setEffects([]);
    const { updateForm } = await mutate(UpdateFormSettingsDocument, {
      input: { id: form.id, revision: await revisionOf(form.id), ...changesIn(fields) },
    });
    const saved = valuesOf(unwrap(updateForm, "form"));
    fields.setValues(saved);
    fields.resetDirty(saved);
    notifications.show({ message: "Settings saved" });
  }, fields);
  const submit = (): void => {
    const lasting = lastingEffects(form, changesIn(fields));
    if (lasting.length > 0) setEffects(lasting);
    else save.run();
  };

  return (
    <form onSubmit={fields.onSubmit(submit, () => fields.getInputNode("metadata")?.focus())}>
      <Stack>
        <Details form={form} fields={fields} />
        <Access form={form} fields={fields} />
        <Responses form={form} fields={fields} usualResumeHours={usualResumeHours} />
        <Stack gap="xs" className={classes.saveBar}>
          <ErrorAlert error={save.error} />
          <Group>
            <Button type="submit" disabled={!fields.isDirty()} loading={save.isPending}>
              Save settings
            </Button>
          </Group>
        </Stack>
      </Stack>
      {effects.length > 0 && (
        <ConfirmDialog
          opened
          title="This can't be undone"
          confirmLabel="Save for good"
          onConfirm={save.run}
          onCancel={() => setEffects([])}
        >
          {effects.map((effect) => (
            <Text key={effect}>{effect}</Text>
          ))}
        </ConfirmDialog>
      )}
      <UnsavedGuard when={fields.isDirty()} />
    </form>
  );
}
