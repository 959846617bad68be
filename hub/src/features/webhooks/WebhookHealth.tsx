import type { WebhookFieldsFragment } from "@formgate/client";
import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import { formatTime } from "../../ui/format";

export function WebhookHealth({ webhook }: { webhook: WebhookFieldsFragment }): ReactNode {
  if (webhook.disabledReason) return <Badge color="red">Switched off</Badge>;
  if (!webhook.isEnabled) return <Badge color="gray">Off</Badge>;
  return webhook.failingSince ? <Badge color="yellow">Failing</Badge> : <Badge>On</Badge>;
}

export function troubleOf({ disabledReason, failingSince }: WebhookFieldsFragment): string | null {
  return disabledReason ?? (failingSince && `Failing since ${formatTime(failingSince)}.`);
}
