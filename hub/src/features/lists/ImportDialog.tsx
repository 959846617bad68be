import {
  DataListDocument,
  ImportDataListDocument,
  unwrap,
  type DataListFieldsFragment,
  type ImportDataListMutation,
} from "@formgate/client";
import { Badge, Box, FileInput, Group, Stack, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useRef, useState, type ReactNode } from "react";
import { request, useMutate } from "../../app/api";
import { client } from "../../page";
import { EncodingSelect } from "../../ui/EncodingSelect";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { formatCount } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Loading } from "../../ui/Loaded";
import { useAction } from "../../ui/useAction";
import { choiceOf, ColumnChoice, type Choice, type Layout } from "./ColumnChoice";
import { ItemsTable } from "./ItemsTable";
import { asItem, existing } from "./listItems";

type Report = NonNullable<ImportDataListMutation["importDataList"]["report"]>;

interface Props {
  list: DataListFieldsFragment;
  onClose: () => void;
}

export function ImportDialog({ list, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const picker = useRef<HTMLButtonElement>(null);
  const [file, setFile] = useState<File | null>(null);
  const [uploadId, setUploadId] = useState<string>();
  const [encoding, setEncoding] = useState("");
  // The revision is the one that the report compares with.
  const [checked, setChecked] = useState<{ report: Report; revision: number }>();
  const [layout, setLayout] = useState<Layout | null>(null);
  const send = async (
    given: Choice & { uploadId: string; encoding: string; revision: number; isDryRun: boolean },
  ): Promise<Report> => {
    const input = { ...given, id: list.id, encoding: given.encoding || null };
    const { importDataList } = await mutate(ImportDataListDocument, { input });
    setLayout(importDataList.layout);
    return unwrap(importDataList, "report");
  };

  const check = useAction(async (source: File | string, encoding: string, choice?: Choice) => {
    setChecked(undefined);
    if (!choice) setLayout(null);
    const uploadId = source instanceof File ? (await client.upload(source)).id : source;
    setUploadId(uploadId);
    const { revision } = existing(await request(DataListDocument, { id: list.id }));
    const report = await send({ ...choice, uploadId, encoding, revision, isDryRun: true });
    setChecked({ revision, report });
  });
  const replace = useAction(async () => {
    if (!checked || !uploadId) return picker.current?.click();
    const { itemCount } = await send({
      ...(layout && choiceOf(layout)),
      uploadId,
      encoding,
      revision: checked.revision,
      isDryRun: false,
    });
    notifications.show({ message: `Imported ${formatCount(itemCount, "item")}` });
    onClose();
  });
  const choose = (chosen: File | null): void => {
    if (!chosen) return;
    setFile(chosen);
    setUploadId(undefined);
    check.run(chosen, encoding);
  };
  const reread = (chosen: string): void => {
    setEncoding(chosen);
    if (file) check.run(uploadId ?? file, chosen);
  };

  const importLabel = list.itemCount > 0 ? "Replace all items" : "Import items";

  return (
    <FormDialog
      title="Import a file"
      submitLabel={checked ? importLabel : "Choose a file"}
      isDestructive={!!checked?.report.removedCount}
      size="lg"
      action={replace}
      onClose={onClose}
    >
      <FileInput
        ref={picker}
        label="File"
        description="CSV, with or without a header, or JSON. You see what it would change first."
        placeholder="None chosen"
        accept=".csv,.tsv,.txt,.json"
        disabled={check.isPending}
        value={file}
        onChange={choose}
        // Otherwise a file that was corrected under the same name could not be chosen again.
        fileInputProps={{ onClick: ({ currentTarget }) => (currentTarget.value = "") }}
      />
      {file && <EncodingSelect disabled={check.isPending} value={encoding} onChange={reread} />}
      {layout && uploadId && (
        <ColumnChoice
          list={list}
          layout={layout}
          onChange={(choice) => check.run(uploadId, encoding, choice)}
        />
      )}
      {check.isPending && <Loading />}
      {!!check.error && (
        // The server gives each row's problem a line.
        <Box style={{ whiteSpace: "pre-line" }}>
          <ErrorAlert error={check.error} />
        </Box>
      )}
      {checked && <Findings report={checked.report} defaultLocale={list.defaultLocale} />}
    </FormDialog>
  );
}

function Findings({ report, defaultLocale }: { report: Report; defaultLocale: string }): ReactNode {
  const sample = report.sample.map(asItem);
  const locales = new Set(sample.flatMap(({ labels }) => Object.keys(labels)));
  locales.delete("default");
  return (
    <Stack gap="xs" style={{ isolation: "isolate" }}>
      <Group gap="xs" role="status">
        <Text size="sm" fw={600}>
          The file has {formatCount(report.itemCount, "item")}
        </Text>
        <Badge>{report.addedCount.toLocaleString()} added</Badge>
        <Badge color="gray">{report.changedCount.toLocaleString()} changed</Badge>
        <Badge color={report.removedCount > 0 ? "red" : "gray"}>
          {report.removedCount.toLocaleString()} removed
        </Badge>
      </Group>
      {report.ignoredColumns.length > 0 && (
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          Left out, as neither the value nor a label:{" "}
          {report.ignoredColumns.map((heading) => `“${heading}”`).join(", ")}
        </Text>
      )}
      <ItemsTable items={sample} defaultLocale={defaultLocale} locales={[...locales]} />
      {sample.length < report.itemCount && (
        <Text size="sm" c="dimmed">
          These are the first {sample.length}.
        </Text>
      )}
    </Stack>
  );
}
