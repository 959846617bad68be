import type { JobKind, LoggedJobFieldsFragment } from "@formgate/client";

export const KINDS: Record<JobKind, { label: string; doing: string; done: string }> = {
  WEBHOOK: { label: "Webhook", doing: "Sending", done: "Delivered" },
  MAIL: { label: "Mail", doing: "Sending", done: "Sent" },
  SLACK: { label: "Slack", doing: "Posting", done: "Posted" },
  EXPORT: { label: "Export", doing: "Exporting", done: "Ready" },
  REBUILD_FLAT_ROWS: { label: "Rebuild", doing: "Rebuilding", done: "Rebuilt" },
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
