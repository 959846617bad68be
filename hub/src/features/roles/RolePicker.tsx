import { RolesDocument, type RoleAction } from "@formgate/client";
import { Checkbox, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { Loaded } from "../../ui/Loaded";

interface Props {
  /** A role that doesn't allow it is disabled. */
  action: RoleAction;
  description?: string;
  value?: string[];
  error?: ReactNode;
  onChange: (value: string[]) => void;
}

export function RolePicker({ action, ...group }: Props): ReactNode {
  return (
    <Loaded load={useLoad(RolesDocument, {})}>
      {({ roles }) => (
        <Checkbox.Group label="Roles" {...group}>
          <Stack gap="xs" my="xs">
            {roles.map(({ id, name, description, allowedActions }) => (
              <Checkbox
                key={id}
                value={id}
                label={name}
                description={description}
                disabled={!allowedActions.includes(action)}
              />
            ))}
          </Stack>
        </Checkbox.Group>
      )}
    </Loaded>
  );
}
