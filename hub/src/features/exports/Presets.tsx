import {
  CreateExportPresetDocument,
  DeleteExportPresetDocument,
  ExportPresetsDocument,
  unwrap,
  UpdateExportPresetDocument,
  type ExportOptions,
  type ExportPresetFieldsFragment,
} from "@formgate/client";
import { Button, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState, type ReactNode } from "react";
import { useLoad, useMutate } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";
import { DEFAULT_OPTIONS, inEffect } from "./options";

interface Props {
  options: ExportOptions;
  onChoose: (options: ExportOptions) => void;
}

const SMALL = { variant: "subtle", size: "compact-sm" };

/** Nobody chose the time zone of a preset that the workspace started with. */
function optionsOf({ options, isDefault }: ExportPresetFieldsFragment): ExportOptions {
  return inEffect(isDefault ? { ...options, timeZone: DEFAULT_OPTIONS.timeZone } : options);
}

export function Presets({ options, onChoose }: Props): ReactNode {
  const mutate = useMutate();
  const load = useLoad(ExportPresetsDocument, {});
  const presets = load.data?.exportPresets ?? [];
  const [id, setId] = useState("");
  const [step, setStep] = useState<"naming" | "deleting">();
  const current = presets.find((preset) => preset.id === id);
  const isEdited = current && JSON.stringify(optionsOf(current)) !== JSON.stringify(options);

  const naming = useForm({ initialValues: { name: "" } });
  // The list is read again after a failure too: someone else may have changed it.
  const change = useAction(async (perform: () => Promise<void>) => {
    await perform().finally(load.reload);
    setStep(undefined);
  }, naming);
  const create = async (): Promise<void> => {
    const { createExportPreset } = await mutate(CreateExportPresetDocument, {
      input: { ...naming.getValues(), options },
    });
    setId(unwrap(createExportPreset, "preset").id);
    naming.reset();
  };
  const update = async ({ revision }: ExportPresetFieldsFragment): Promise<void> => {
    const { updateExportPreset } = await mutate(UpdateExportPresetDocument, {
      input: { id, revision, options },
    });
    unwrap(updateExportPreset, "preset");
  };
  const remove = async (): Promise<void> => {
    const { deleteExportPreset } = await mutate(DeleteExportPresetDocument, { input: { id } });
    unwrap(deleteExportPreset, "deletedId");
  };
  const choose = (chosen: string): void => {
    setId(chosen);
    setStep(undefined);
    const preset = presets.find((each) => each.id === chosen);
    onChoose(preset ? optionsOf(preset) : DEFAULT_OPTIONS);
  };
  const back = (
    <Button {...SMALL} color="gray" onClick={() => setStep(undefined)}>
      Cancel
    </Button>
  );

  return (
    <Stack gap={6}>
      <NativeSelect
        label="Preset"
        data={[
          { value: "", label: "None" },
          ...presets.map(({ id, name }) => ({ value: id, label: name })),
        ]}
        value={current?.id ?? ""}
        onChange={(event) => choose(event.currentTarget.value)}
      />
      {step === "naming" && (
        <form onSubmit={naming.onSubmit(() => change.run(create))}>
          <Group gap="xs" align="baseline">
            <TextInput
              aria-label="Name of the preset"
              placeholder="Name of the preset"
              flex="1 1 10rem"
              required
              autoFocus
              {...naming.getInputProps("name")}
            />
            <Button type="submit" variant="light" loading={change.isPending}>
              Save preset
            </Button>
            {back}
          </Group>
        </form>
      )}
      {step === "deleting" && (
        <Group gap="xs">
          <Text size="sm">It goes for everyone.</Text>
          <Button
            size="compact-sm"
            color="red"
            autoFocus
            loading={change.isPending}
            onClick={() => change.run(remove)}
          >
            Delete preset
          </Button>
          {back}
        </Group>
      )}
      {!step && (
        <Group gap={4}>
          <Button {...SMALL} onClick={() => setStep("naming")}>
            Save as a preset
          </Button>
          {isEdited && current.allowedActions.includes("EDIT") && (
            <Button
              {...SMALL}
              loading={change.isPending}
              onClick={() => change.run(() => update(current))}
            >
              Update preset
            </Button>
          )}
          {current?.allowedActions.includes("DELETE") && (
            <Button {...SMALL} color="red" onClick={() => setStep("deleting")}>
              Delete
            </Button>
          )}
        </Group>
      )}
      <ErrorAlert error={change.error} />
      <ErrorAlert error={load.error} onRetry={load.reload} />
    </Stack>
  );
}
