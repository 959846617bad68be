import { check, SetUserRolesDocument, type MemberFieldsFragment as Member } from "@formgate/client";
import { Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { reloadViewer, useMutate } from "../../app/api";
import { FormDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/useAction";
import { RolePicker } from "../roles/RolePicker";

export function MemberRoles({
  member,
  onClose,
}: {
  member: Member;
  onClose: () => void;
}): ReactNode {
  const mutate = useMutate();
  const fields = useForm({ initialValues: { roleIds: member.roles.map(({ id }) => id) } });
  const save = useAction(async () => {
    const input = { id: member.id, ...fields.getValues() };
    check((await mutate(SetUserRolesDocument, { input })).setUserRoles);
    onClose();
    void reloadViewer();
  }, fields);
  return (
    <FormDialog title="Change roles" submitLabel="Save roles" action={save} onClose={onClose}>
      <Text>
        For {member.name} ({member.email}), from their next request.
      </Text>
      <RolePicker action="GRANT" {...fields.getInputProps("roleIds")} />
      {member.mappedRoles.length > 0 && (
        <Text size="sm" c="dimmed">
          The identity provider also gives them{" "}
          {member.mappedRoles.map(({ name }) => name).join(", ")}. That is changed there.
        </Text>
      )}
    </FormDialog>
  );
}
