import type { FormFieldsFragment } from "@formgate/client";
import { Badge } from "@mantine/core";
import type { ReactNode } from "react";

/** Who can answer the form now, in one word. */
export function FormStatus({ form }: { form: FormFieldsFragment }): ReactNode {
  if (!form.activeVersion) return <Badge color="gray">Draft</Badge>;
  if (!form.isEnabled) return <Badge color="red">Disabled</Badge>;
  return form.isPublic ? <Badge>Public</Badge> : <Badge color="yellow">Private</Badge>;
}
