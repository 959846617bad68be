import {
  check,
  CreateRoleDocument,
  RolesDocument,
  UpdateRoleDocument,
  type RoleFieldsFragment as Role,
} from "@formgate/client";
import { Modal, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState, type ReactNode } from "react";
import { reloadViewer, request, useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { rebase } from "../../ui/rebase";
import { RebasedNotice } from "../../ui/RebasedNotice";
import { useAction } from "../../ui/useAction";
import { useReturnFocus } from "../../ui/useReturnFocus";
import { OwnRoleCheck } from "./OwnAccessCheck";
import { PermissionPicker } from "./PermissionPicker";

function valuesOf(role?: Role) {
  return {
    name: role?.name ?? "",
    description: role?.description ?? "",
    permissions: role?.permissions ?? [],
  };
}

/** Without a role, it creates one. */
export function RoleDialog({ role, onClose }: { role?: Role; onClose: () => void }): ReactNode {
  const mutate = useMutate();
  const [newer, setNewer] = useState<Role>();
  const stored = newer ?? role;
  const fields = useForm({ initialValues: valuesOf(role) });
  const save = useAction(async () => {
    const values = fields.getValues();
    const input = { ...values, description: values.description || null };
    if (stored) {
      const { id, revision } = stored;
      const { updateRole } = await mutate(UpdateRoleDocument, {
        input: { id, revision, ...input },
      });
      if (updateRole.errors.some(({ code }) => code === "CONFLICT")) {
        const latest = (await request(RolesDocument, {})).roles.find((one) => one.id === id);
        if (latest && latest.revision !== revision) {
          rebase(fields, valuesOf(latest));
          setNewer(latest);
          return;
        }
      }
      check(updateRole);
      void reloadViewer();
    } else check((await mutate(CreateRoleDocument, { input })).createRole);
    onClose();
  }, fields);
  const isNarrowed = stored?.permissions.some((name) => !fields.values.permissions.includes(name));

  return (
    <FormDialog
      title={role ? "Edit role" : "New role"}
      submitLabel={role ? "Save role" : "Create role"}
      size="lg"
      action={save}
      onClose={onClose}
    >
      {newer && (
        <RebasedNotice>
          It is now “{newer.name}”, with {newer.permissions.join(", ")}.
        </RebasedNotice>
      )}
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
      {role && <OwnRoleCheck roleId={role.id} isNarrowed={isNarrowed ?? false} />}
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
