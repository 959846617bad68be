import {
  CancelJobDocument,
  JobDocument,
  JobProgressDocument,
  unwrap,
  type JobFieldsFragment,
  type JobStatus,
} from "@formgate/client";
import { Button, CloseButton, Group, Paper, Progress, Stack, Text } from "@mantine/core";
import { Download } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useLive, useMutate } from "../../app/api";
import { client } from "../../page";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";

const STATUSES: Record<JobStatus, { label: string; color: string; isRunning?: true }> = {
  PENDING: { label: "Waiting to start…", color: "pine", isRunning: true },
  PROCESSING: { label: "Exporting…", color: "pine", isRunning: true },
  RETRYING: { label: "Interrupted. Trying again…", color: "yellow", isRunning: true },
  COMPLETED: { label: "Your export is ready", color: "pine" },
  FAILED: { label: "The export failed", color: "red" },
  DEAD_LETTERED: { label: "The export failed", color: "red" },
  CANCELED: { label: "Export canceled", color: "gray" },
};

export function ExportProgress({
  started,
  onDismiss,
}: {
  started: JobFieldsFragment;
  onDismiss: () => void;
}): ReactNode {
  const { id } = started;
  const mutate = useMutate();
  const [job, setJob] = useState(started);
  const live = useLive(
    JobProgressDocument,
    { id },
    { onData: ({ jobProgress }) => setJob(jobProgress) },
  );
  const cancel = useAction(async () => {
    const { cancelJob } = await mutate(CancelJobDocument, { input: { id } });
    const canceled = unwrap(cancelJob, "job");
    if (!STATUSES[canceled.status].isRunning) setJob(canceled);
  });
  const download = useAction(async () => {
    // Links are short-lived, and this panel may have been open for hours.
    const url = (await client.request(JobDocument, { id })).job?.downloadUrl;
    if (!url) throw new Error("This file is no longer kept. Export again.");
    location.assign(url);
  });
  const { label, color, isRunning } = STATUSES[job.status];

  return (
    <Paper component="section" aria-label="Export" p="md">
      <Stack gap="sm">
        <Group gap="xs" wrap="nowrap">
          <Text fw={600} role="status" flex={1}>
            {label}
          </Text>
          {job.status === "COMPLETED" && (
            <Button
              size="xs"
              leftSection={<Download size={14} />}
              loading={download.isPending}
              onClick={download.run}
            >
              Download
            </Button>
          )}
          {isRunning ? (
            <>
              <Text size="sm" c="dimmed">
                {Math.floor(job.progress * 100)}%
              </Text>
              <Button size="xs" variant="default" loading={cancel.isPending} onClick={cancel.run}>
                Cancel
              </Button>
            </>
          ) : (
            <CloseButton aria-label="Dismiss" onClick={onDismiss} />
          )}
        </Group>
        <Progress
          aria-label="Export progress"
          value={job.progress * 100}
          color={color}
          animated={isRunning}
        />
        {job.error && color === "red" && (
          <Text size="sm" c="var(--fg-danger)">
            {job.error}
          </Text>
        )}
        <ErrorAlert error={download.error ?? cancel.error ?? live.error} />
      </Stack>
    </Paper>
  );
}
