import { TenantDocument } from "@formgate/client";
import { SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { Loaded } from "../../ui/Loaded";
import { useCan, useUser } from "../sessions/viewer";
import { TenantSettings } from "./TenantSettings";
import { Usage } from "./Usage";

export function WorkspaceSettingsPage(): ReactNode {
  const can = useCan();
  const { id } = useUser().tenant;
  return (
    <Loaded load={useLoad(TenantDocument, { id })}>
      {({ tenant }) => (
        <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
          {tenant?.allowedActions.includes("EDIT") && <TenantSettings tenant={tenant} />}
          {can("tenant.usage.view") && <Usage tenantId={id} />}
        </SimpleGrid>
      )}
    </Loaded>
  );
}
