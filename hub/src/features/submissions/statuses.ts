import {
  CollectionStatusesDocument,
  type CollectionStatusFieldsFragment as Status,
  type ReviewStatus,
  type SubmissionPhase,
} from "@formgate/client";
import { useLoad } from "../../app/api";

export const PHASES: Record<SubmissionPhase, { label: string; color: string }> = {
  PENDING: { label: "Not answered yet", color: "gray" },
  ACTIVE: { label: "In progress", color: "yellow" },
  COMPLETED: { label: "Completed", color: "pine" },
  CLOSED: { label: "Closed", color: "gray" },
  LAPSED: { label: "Lapsed", color: "gray" },
};

export const REVIEWS: Record<ReviewStatus, { label: string; color: string }> = {
  NEW: { label: "New", color: "blue.7" },
  READ: { label: "Read", color: "gray.5" },
  APPROVED: { label: "Approved", color: "pine.5" },
  DECLINED: { label: "Declined", color: "red" },
};

export const REVIEW_OPTIONS = Object.entries(REVIEWS).map(([value, { label }]) => ({
  value: value as ReviewStatus,
  label,
}));

export function hasEnded(phase: SubmissionPhase): boolean {
  return phase === "COMPLETED" || phase === "CLOSED";
}

/** The server's rule for a status that staff set. */
export function mayMove(from: SubmissionPhase, to: Status): boolean {
  return hasEnded(from) ? to.phase === from : to.phase !== "COMPLETED";
}

export interface Statuses {
  all: Status[];
  /** A custom status that was deleted has only its code. */
  labelOf: (code: string) => string;
}

export function useStatuses(): Statuses {
  const { data, error } = useLoad(CollectionStatusesDocument, {});
  const all = data?.collectionStatuses ?? [];
  return {
    all,
    labelOf: (code) =>
      all.find((status) => status.code === code)?.label ?? (data || error ? code : "…"),
  };
}
