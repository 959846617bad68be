import type { FormFieldsFragment } from "@formgate/client";
import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import { scheduleOf } from "./availability";

/** Who can answer the form now, in one word. */
export function FormStatus({ form }: { form: FormFieldsFragment }): ReactNode {
  const schedule = scheduleOf(form);
  if (!form.activeVersion) return <Badge color="gray">Draft</Badge>;
  if (!form.isEnabled) return <Badge color="red">Disabled</Badge>;
  if (schedule === "early") return <Badge color="yellow">Scheduled</Badge>;
  if (schedule === "over") return <Badge color="gray">Closed</Badge>;
  return form.isPublic ? <Badge>Public</Badge> : <Badge color="yellow">Private</Badge>;
}
