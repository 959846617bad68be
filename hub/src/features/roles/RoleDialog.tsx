import {
  check,
  CreateRoleDocument,
  UpdateRoleDocument,
  type RoleFieldsFragment as Role,
} from "@formgate/client";
import { Modal, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { reloadViewer, useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/useAction";
import { useReturnFocus } from "../../ui/useReturnFocus";
import { PermissionPicker } from "./PermissionPicker";

/** Without a role, it creates one. */
export function RoleDialog({ role, onClose }: { role?: Role; onClose: () => void }): ReactNode {
  const mutate = useMutate();
  const fields = useForm({
    initialValues: {
      name: role?.name ?? "",
      description: role?.description ?? "",
      permissions: role?.permissions ?? [],
    },
  });
  const save = useAction(async () => {
    const values = fields.getValues();
    const input = { ...values, description: values.description || null };
    if (role) {
      const { id, revision } = role;
      check((await mutate(UpdateRoleDocument, { input: { id, revision, ...input } })).updateRole);
      void reloadViewer();
    } else check((await mutate(CreateRoleDocument, { input })).createRole);
    onClose();
  }, fields);

  return (
    <FormDialog
      title={role ? "Edit role" : "New role"}
      submitLabel={role ? "Save role" : "Create role"}
      size="lg"
      action={save}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus {...REQUIRED} {...fields.getInputProps("name")} />
      <TextInput
        label="Description"
        placeholder="Optional"
        {...fields.getInputProps("description")}
      />
      <PermissionPicker
        purpose="role"
        value={fields.values.permissions}
        error={fields.errors.permissions}
        onChange={(permissions) => fields.setFieldValue("permissions", permissions)}
      />
    </FormDialog>
  );
}

export function RoleView({ role, onClose }: { role: Role; onClose: () => void }): ReactNode {
  useReturnFocus();
  return (
    <Modal opened title={role.name} size="lg" onClose={onClose}>
      <Stack style={{ overflowWrap: "anywhere" }}>
        <Text c="dimmed">
          {role.description} {role.isSystem && "A system role can't be changed."}
        </Text>
        <PermissionPicker purpose="role" value={role.permissions} />
      </Stack>
    </Modal>
  );
}
