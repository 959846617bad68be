import { StartExportDocument, unwrap, type JobFieldsFragment } from "@formgate/client";
import { Button, Group } from "@mantine/core";
import { FileDown } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";
import type { Selection } from "../submissions/Filters";
import { ExportProgress } from "./ExportProgress";

interface Props {
  formId: string;
  selection: Selection;
  count: number;
  /** Shown across from the button. */
  children: ReactNode;
}

/** Exports the responses that the filters select, and follows the job. */
export function ExportBar({ formId, selection, count, children }: Props): ReactNode {
  const mutate = useMutate();
  const [job, setJob] = useState<JobFieldsFragment>();
  const start = useAction(async () => {
    const { startExport } = await mutate(StartExportDocument, {
      input: { formId, format: "CSV", ...selection },
    });
    setJob(unwrap(startExport, "job"));
  });

  return (
    <>
      <Group justify="space-between">
        {children}
        <Button
          variant="default"
          leftSection={<FileDown size={16} />}
          disabled={count === 0}
          loading={start.isPending}
          onClick={start.run}
        >
          Export CSV
        </Button>
      </Group>
      <ErrorAlert error={start.error} />
      {job && <ExportProgress key={job.id} started={job} onDismiss={() => setJob(undefined)} />}
    </>
  );
}
