import type { MemberFieldsFragment as Member, UserAction } from "@formgate/client";
import { useState, type ReactNode } from "react";
import { ConfirmAction } from "../../ui/ConfirmAction";
import { RowMenu } from "../../ui/RowMenu";
import { MemberRoles } from "./MemberRoles";
import { useMemberChanges } from "./useMemberChanges";

const LABELS: Record<UserAction, string> = {
  SET_ROLES: "Change roles",
  LOCK: "Lock",
  UNLOCK: "Unlock",
  UNLINK: "Unlink single sign-on",
  GRANT_PLATFORM_ADMIN: "Make platform admin",
  REVOKE_PLATFORM_ADMIN: "Revoke platform admin",
  REMOVE: "Remove",
};
const ALL = Object.keys(LABELS) as UserAction[];

export function MemberMenu({
  member,
  among = ALL,
}: {
  member: Member;
  among?: UserAction[];
}): ReactNode {
  const changes = useMemberChanges(member);
  const [step, setStep] = useState<UserAction>();
  const close = (): void => setStep(undefined);
  return (
    <>
      <RowMenu
        name={member.email}
        actions={among.map((action) => ({
          label: LABELS[action],
          isAllowed: member.allowedActions.includes(action),
          isDestructive: action === "REMOVE",
          onClick: () => setStep(action),
        }))}
      />
      {step === "SET_ROLES" ? (
        <MemberRoles member={member} onClose={close} />
      ) : (
        step && <ConfirmAction {...changes[step]} onClose={close} />
      )}
    </>
  );
}
