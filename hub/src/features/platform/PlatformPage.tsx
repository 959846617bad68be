import { Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { useServer } from "../sessions/server";
import { PlatformAdmins } from "./PlatformAdmins";
import { Tenants } from "./Tenants";

export function PlatformPage(): ReactNode {
  const { isMultiTenant } = useServer();
  return (
    <Stack>
      <title>Platform · Formgate</title>
      <Title>Platform</Title>
      <Stack gap="xl">
        {isMultiTenant && <Tenants />}
        <PlatformAdmins />
      </Stack>
    </Stack>
  );
}
