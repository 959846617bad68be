import type { SubmissionPhase } from "@formgate/client";
import { Badge } from "@mantine/core";
import type { ReactNode } from "react";

const PHASES: Record<SubmissionPhase, { label: string; color: string }> = {
  PENDING: { label: "Opened", color: "gray" },
  ACTIVE: { label: "In progress", color: "yellow" },
  COMPLETED: { label: "Completed", color: "pine" },
  CLOSED: { label: "Closed", color: "gray" },
  LAPSED: { label: "Lapsed", color: "gray" },
};

export function PhaseBadge({
  phase,
  isFlagged,
}: {
  phase: SubmissionPhase;
  isFlagged: boolean;
}): ReactNode {
  if (isFlagged) return <Badge color="red">Flagged</Badge>;
  return <Badge color={PHASES[phase].color}>{PHASES[phase].label}</Badge>;
}
