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

function statusOf({ phase, collectionStatus, isFlagged }: SubmissionFieldsFragment) {
  if (collectionStatus === "quota_full") return { label: "Over quota", color: "gray" };
  return isFlagged ? { label: "Flagged", color: "red" } : PHASES[phase];
}

export function StatusBadges({ submission }: { submission: SubmissionFieldsFragment }): ReactNode {
  const { label, color } = statusOf(submission);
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
