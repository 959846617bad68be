import { Button, Group, Modal, Stack, Switch, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";
import { useCurrentForm } from "../forms/FormLayout";
import { allows } from "../forms/tabs";

export interface ViewDetails {
  name: string;
  isShared: boolean;
}

interface Props {
  initial: ViewDetails;
  onSave: (details: ViewDetails) => Promise<void>;
  onClose: () => void;
}

export function ViewDialog({
  opened,
  title,
  ...props
}: Props & { opened: boolean; title: string }): ReactNode {
  return (
    <Modal opened={opened} title={title} onClose={props.onClose}>
      <Details {...props} />
    </Modal>
  );
}

function Details({ initial: { name, isShared }, onSave, onClose }: Props): ReactNode {
  const mayShare = allows(useCurrentForm(), "EDIT");
  const fields = useForm({ initialValues: { name, isShared } });
  const save = useAction(async () => {
    await onSave(fields.getValues());
    onClose();
  }, fields);
  return (
    <form onSubmit={fields.onSubmit(save.run)}>
      <Stack>
        <TextInput
          label="Name"
          required
          withAsterisk={false}
          data-autofocus
          {...fields.getInputProps("name")}
        />
        {mayShare && (
          <Switch
            label="Shared"
            description="Everyone in the workspace sees it. If not, only you do."
            {...fields.getInputProps("isShared", { type: "checkbox" })}
          />
        )}
        <ErrorAlert error={save.error} />
        <Group justify="flex-end">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" loading={save.isPending}>
            Save view
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
