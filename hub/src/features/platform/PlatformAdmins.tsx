import { PlatformAdminsDocument } from "@formgate/client";
import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { ListTable } from "../../ui/ListTable";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { MemberMenu } from "../members/MemberMenu";
import { useUser } from "../sessions/viewer";

export function PlatformAdmins(): ReactNode {
  const viewer = useUser();
  return (
    <Section
      title="Platform admins"
      text="To add one, find them among their workspace's members and choose “Make platform admin”."
    >
      <Loaded load={useLoad(PlatformAdminsDocument, {})}>
        {({ platformAdmins }) => (
          <ListTable
            title="Admin"
            rows={platformAdmins}
            name={({ id, name }) => (
              <Group gap="0 0.5rem">
                {name}
                {id === viewer.id && <Badge>You</Badge>}
              </Group>
            )}
            detail={({ email }) => email}
            columns={[{ title: "Workspace", width: "40%", cell: ({ tenant }) => tenant.name }]}
            actions={(admin) => <MemberMenu member={admin} among={["REVOKE_PLATFORM_ADMIN"]} />}
          />
        )}
      </Loaded>
    </Section>
  );
}
