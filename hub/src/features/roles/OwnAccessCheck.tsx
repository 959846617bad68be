import { MemberDocument } from "@formgate/client";
import { Alert, Checkbox } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { useUser } from "../sessions/viewer";

/** Its form can't be sent until the box is ticked. */
export function OwnAccessCheck({ children }: { children: ReactNode }): ReactNode {
  return (
    <Alert color="yellow" title="This is your own access">
      {children} You may need someone else to give it back.
      <Checkbox mt="sm" label="Take it away from me" required />
    </Alert>
  );
}

/** For taking permissions out of a role that the viewer has. */
export function OwnRoleCheck({
  roleId,
  isNarrowed,
}: {
  roleId: string;
  isNarrowed: boolean;
}): ReactNode {
  const { data } = useLoad(MemberDocument, { id: useUser().id });
  const held = data?.user ? [...data.user.roles, ...data.user.mappedRoles] : [];
  // Those who may not see members can't read their own roles either, so they are always asked.
  if (!isNarrowed || (data && !held.some(({ id }) => id === roleId))) return null;
  return (
    <OwnAccessCheck>
      {data ? "You have this role, and lose" : "If you have this role, you lose"} what you untick,
      unless another of yours has it.
    </OwnAccessCheck>
  );
}
