import {
  check,
  MemberDocument,
  SetUserRolesDocument,
  type HeldRole,
  type MemberFieldsFragment as Member,
} from "@formgate/client";
import { Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { reloadViewer, request, useMutate } from "../../app/api";
import { FormDialog } from "../../ui/FormDialog";
import { rebase } from "../../ui/rebase";
import { RebasedNotice } from "../../ui/RebasedNotice";
import { useAction } from "../../ui/useAction";
import { OwnAccessCheck } from "../roles/OwnAccessCheck";
import { RolePicker } from "../roles/RolePicker";
import { useUser } from "../sessions/viewer";
import { SentInvitations } from "./SentInvitations";

const idsOf = (roles: HeldRole[]): string[] => roles.map(({ id }) => id);
const namesOf = (roles: HeldRole[]): string => roles.map(({ name }) => name).join(", ");

export function MemberRoles({
  member,
  onClose,
}: {
  member: Member;
  onClose: () => void;
}): ReactNode {
  const mutate = useMutate();
  const isViewer = useUser().id === member.id;
  // The list may reload behind the dialog, but the ticks began from these.
  const [listed] = useState(member.roles);
  const [newer, setNewer] = useState<HeldRole[]>();
  const held = newer ?? listed;
  const fields = useForm({ initialValues: { roleIds: idsOf(listed) } });
  const isInConflict = useRef(false);
  const close = (): void => {
    isInConflict.current = false;
    onClose();
  };
  useEffect(
    () => () => {
      // The other person's change may take the row, and this dialog, out of a filtered list.
      if (isInConflict.current)
        notifications.show({
          color: "yellow",
          title: "Not saved",
          message: "Someone changed this member's roles meanwhile.",
        });
    },
    [],
  );
  const save = useAction(async () => {
    const input = { id: member.id, expectedRoleIds: idsOf(held), ...fields.getValues() };
    const { setUserRoles } = await mutate(SetUserRolesDocument, { input });
    if (setUserRoles.errors.some(({ path }) => path[0] === "expectedRoleIds")) {
      isInConflict.current = true;
      const { user } = await request(MemberDocument, { id: member.id });
      if (user) {
        rebase(fields, { roleIds: idsOf(user.roles) });
        setNewer(user.roles);
        return;
      }
    }
    check(setUserRoles);
    close();
    void reloadViewer();
  }, fields);
  const dropped = held.filter(({ id }) => !fields.values.roleIds.includes(id));

  return (
    <FormDialog title="Change roles" submitLabel="Save roles" action={save} onClose={close}>
      <Text>
        For {member.name} ({member.email}), from their next request.
      </Text>
      {newer && <RebasedNotice>They now have {namesOf(newer) || "no role"}.</RebasedNotice>}
      <RolePicker action="GRANT" {...fields.getInputProps("roleIds")} />
      {member.mappedRoles.length > 0 && (
        <Text size="sm" c="dimmed">
          The identity provider also gives them {namesOf(member.mappedRoles)}. That is changed
          there.
        </Text>
      )}
      {dropped.length > 0 && (
        <SentInvitations senderId={member.id}>
          Any that they couldn't send with their new roles is canceled.
        </SentInvitations>
      )}
      {isViewer && dropped.length > 0 && (
        <OwnAccessCheck>You lose {namesOf(dropped)} at once.</OwnAccessCheck>
      )}
    </FormDialog>
  );
}
