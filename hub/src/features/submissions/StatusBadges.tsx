import type { SubmissionFieldsFragment, SubmissionPhase } from "@formgate/client";
import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";

const PHASES: Record<SubmissionPhase, { label: string; color: string }> = {
  PENDING: { label: "Opened", color: "gray" },
  ACTIVE: { label: "In progress", color: "yellow" },
  COMPLETED: { label: "Completed", color: "pine" },
  CLOSED: { label: "Closed", color: "gray" },
  LAPSED: { label: "Lapsed", color: "gray" },
};

export function StatusBadges({ submission }: { submission: SubmissionFieldsFragment }): ReactNode {
  const { label, color } = submission.isFlagged
    ? { label: "Flagged", color: "red" }
    : PHASES[submission.phase];
  return (
    <Group gap={4} wrap="nowrap">
      <Badge color={color}>{label}</Badge>
      {submission.isTest && (
        <Badge color="gray" variant="outline">
          Test
        </Badge>
      )}
    </Group>
  );
}
