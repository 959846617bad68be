import type { HeldRole } from "@formgate/client";
import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";

/** `mapped` are from the identity provider. */
export function RoleBadges({
  roles,
  mapped = [],
}: {
  roles: HeldRole[];
  mapped?: HeldRole[];
}): ReactNode {
  if (roles.length + mapped.length === 0) return "No role";
  return (
    <Group gap={4} my={4}>
      {roles.map(({ id, name }) => (
        <Badge key={id} color="gray" miw={0}>
          {name}
        </Badge>
      ))}
      {mapped.map(({ id, name }) => (
        <Badge key={id} color="gray" variant="outline" miw={0}>
          {name} · from single sign-on
        </Badge>
      ))}
    </Group>
  );
}
