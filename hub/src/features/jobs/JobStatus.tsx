import type { LoggedJobFieldsFragment } from "@formgate/client";
import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import { statusOf } from "./statuses";

export function JobStatus({ job }: { job: LoggedJobFieldsFragment }): ReactNode {
  const { label, color } = statusOf(job);
  return <Badge color={color}>{label}</Badge>;
}
