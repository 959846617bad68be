import type { MemberFieldsFragment as Member } from "@formgate/client";
import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { formatTime } from "../../ui/format";
import { ListTable, type Column } from "../../ui/ListTable";
import { RoleBadges } from "../roles/RoleBadges";
import { useUser } from "../sessions/viewer";
import { MemberMenu } from "./MemberMenu";

const COLUMNS: Column<Member>[] = [
  {
    title: "Roles",
    width: "30%",
    cell: ({ roles, mappedRoles }) => <RoleBadges roles={roles} mapped={mappedRoles} />,
  },
  {
    title: "Last signed in",
    width: 200,
    cell: ({ lastSignInAt }) => (lastSignInAt ? formatTime(lastSignInAt) : "Never"),
    narrow: ({ lastSignInAt }) => lastSignInAt && `Signed in ${formatTime(lastSignInAt)}`,
  },
];

export function MembersTable({ members }: { members: Member[] }): ReactNode {
  const viewer = useUser();
  return (
    <ListTable
      title="Member"
      rows={members}
      name={(member) => (
        <Group gap="0 0.5rem">
          {member.name}
          {member.id === viewer.id && <Badge>You</Badge>}
          {member.isPlatformAdmin && <Badge>Platform admin</Badge>}
          {member.isLocked && <Badge color="red">Locked</Badge>}
          {member.lockedOutUntil && <Badge color="yellow">Locked out</Badge>}
        </Group>
      )}
      detail={({ email, hasPassword, lockedOutUntil }) => (
        <>
          {email}
          {!hasPassword && " · single sign-on"}
          {lockedOutUntil && (
            <div>Too many wrong passwords. Barred until {formatTime(lockedOutUntil)}.</div>
          )}
        </>
      )}
      columns={COLUMNS}
      actions={(member) => <MemberMenu member={member} />}
    />
  );
}
