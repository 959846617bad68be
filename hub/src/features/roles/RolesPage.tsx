import {
  check,
  DeleteRoleDocument,
  RolesDocument,
  type RoleFieldsFragment as Role,
} from "@formgate/client";
import { Anchor, Badge, Button, Group } from "@mantine/core";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useLoad, useMutate } from "../../app/api";
import { ConfirmAction } from "../../ui/ConfirmAction";
import { formatCount } from "../../ui/format";
import { ListTable, type Column } from "../../ui/ListTable";
import { Loaded } from "../../ui/Loaded";
import { RowMenu } from "../../ui/RowMenu";
import { Section } from "../../ui/Section";
import { useCan } from "../sessions/viewer";
import { RoleDialog, RoleView } from "./RoleDialog";

// A refused edit returns no role, and the list must still get the newer revision.
const CHANGED_BY = ["RolePayload", "DeletePayload"];

const COLUMNS: Column<Role>[] = [
  {
    title: "Permissions",
    width: 130,
    isNumber: true,
    cell: ({ permissions }) => permissions.length,
    narrow: ({ permissions, memberCount }) =>
      `${formatCount(permissions.length, "permission")} · ${formatCount(memberCount, "member")}`,
  },
  {
    title: "Members",
    width: 130,
    isNumber: true,
    cell: ({ memberCount }) => memberCount.toLocaleString(),
    narrow: () => null,
  },
];

type Step = { to: "edit"; role?: Role } | { to: "view" | "delete"; role: Role };

export function RolesPage(): ReactNode {
  const can = useCan();
  const mutate = useMutate();
  const [step, setStep] = useState<Step>();
  const close = (): void => setStep(undefined);
  const mayEdit = (role: Role): boolean => role.allowedActions.includes("EDIT");
  const open = (role: Role): void =>
    setStep(mayEdit(role) ? { to: "edit", role } : { to: "view", role });

  return (
    <Section
      title="Roles"
      text="A member may do what any of their roles allows. A role can be deleted once it isn't in use."
      tools={
        can("tenant.roles.manage") && (
          <Button leftSection={<Plus size={16} />} onClick={() => setStep({ to: "edit" })}>
            New role
          </Button>
        )
      }
    >
      <Loaded load={useLoad(RolesDocument, {}, CHANGED_BY)}>
        {({ roles }) => (
          <ListTable
            title="Role"
            rows={roles}
            name={(role) => (
              <Group gap="0 0.5rem">
                <Anchor component="button" inherit ta="left" onClick={() => open(role)}>
                  {role.name}
                </Anchor>
                {role.isSystem && <Badge color="gray">System</Badge>}
              </Group>
            )}
            detail={({ description }) => description}
            columns={COLUMNS}
            actions={(role) => (
              <RowMenu
                name={role.name}
                actions={[
                  { label: "Edit", isAllowed: mayEdit(role), onClick: () => open(role) },
                  {
                    label: "Delete",
                    isAllowed: role.allowedActions.includes("DELETE"),
                    isDestructive: true,
                    onClick: () => setStep({ to: "delete", role }),
                  },
                ]}
              />
            )}
          />
        )}
      </Loaded>
      {step?.to === "edit" && <RoleDialog role={step.role} onClose={close} />}
      {step?.to === "view" && <RoleView role={step.role} onClose={close} />}
      {step?.to === "delete" && (
        <ConfirmAction
          title="Delete this role?"
          confirmLabel="Delete role"
          text={`Nobody has “${step.role.name}”, so nobody loses access.`}
          perform={async () =>
            check((await mutate(DeleteRoleDocument, { input: { id: step.role.id } })).deleteRole)
          }
          onClose={close}
        />
      )}
    </Section>
  );
}
