import type { ReviewStatus, SubmissionFieldsFragment } from "@formgate/client";
import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { PHASES, REVIEWS, type Statuses } from "./statuses";

interface Props {
  submission: SubmissionFieldsFragment;
  statuses: Statuses;
}

export function StatusBadges({ submission, statuses }: Props): ReactNode {
  const label = statuses.labelOf(submission.collectionStatus);
  return (
    <Group gap={4}>
      <Badge color={PHASES[submission.phase].color} title={label} miw={0} maw="100%">
        {label}
      </Badge>
      {submission.isFlagged && <Badge color="red">Flagged</Badge>}
      {submission.isTest && (
        <Badge color="gray" variant="outline">
          Test
        </Badge>
      )}
    </Group>
  );
}

export function ReviewBadge({ status }: { status: ReviewStatus }): ReactNode {
  return (
    <Badge variant="dot" color={REVIEWS[status].color} c="var(--fg-ink)">
      {REVIEWS[status].label}
    </Badge>
  );
}
