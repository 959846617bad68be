import type { JobKind, LoggedJobFieldsFragment } from "@formgate/client";
import type { Can, Permission } from "../sessions/viewer";

/** Asking the log for a kind needs its permission. */
export const JOB_PERMISSIONS: Record<JobKind, Permission> = {
  WEBHOOK: "webhooks.manage",
  MAIL: "tenant.settings.manage",
  RELAY: "tenant.settings.manage",
  SLACK: "forms.edit",
  EXPORT: "submissions.export",
  REBUILD_FLAT_ROWS: "forms.edit",
};

export function visibleKinds(can: Can, among = Object.keys(KINDS) as JobKind[]): JobKind[] {
  return among.filter((kind) => can(JOB_PERMISSIONS[kind]));
}

export const KINDS: Record<JobKind, { label: string; doing: string; done: string }> = {
  WEBHOOK: { label: "Webhook", doing: "Sending", done: "Delivered" },
  MAIL: { label: "Mail", doing: "Sending", done: "Sent" },
  SLACK: { label: "Slack", doing: "Posting", done: "Posted" },
  EXPORT: { label: "Export", doing: "Exporting", done: "Ready" },
  REBUILD_FLAT_ROWS: { label: "Rebuild", doing: "Rebuilding", done: "Rebuilt" },
  RELAY: { label: "Events", doing: "Passing on", done: "Passed on" },
};

export function statusOf(job: LoggedJobFieldsFragment): { label: string; color: string } {
  switch (job.status) {
    case "PENDING":
      return { label: "Waiting", color: "gray" };
    case "PROCESSING":
      return { label: KINDS[job.kind].doing, color: "gray" };
    case "RETRYING":
      return { label: "Retrying", color: "yellow" };
    case "COMPLETED":
      // No SMTP code means no mail server took it, whatever the server's settings are by now.
      return job.kind === "MAIL" && !job.attempts.at(-1)?.replyCode
        ? { label: "Saved as file", color: "yellow" }
        : { label: KINDS[job.kind].done, color: "pine" };
    case "FAILED":
      return { label: "Failed", color: "red" };
    case "DEAD_LETTERED":
      return { label: "Gave up", color: "red" };
    case "CANCELED":
      return { label: "Canceled", color: "gray" };
  }
}

export const IDLE_POLL_SECONDS = 10;

/** A job that waits for a retry may wait for hours, so it doesn't quicken the pace. */
export function pollSeconds(jobs: LoggedJobFieldsFragment[]): number {
  const isBusy = jobs.some(({ status }) => status === "PENDING" || status === "PROCESSING");
  return isBusy ? 2 : IDLE_POLL_SECONDS;
}
