import { StartExportDocument, unwrap } from "@formgate/client";
import { Button, Divider, Group, MultiSelect, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { MOST_OPTIONS } from "../../ui/fields";
import { useAction } from "../../ui/useAction";
import type { Address, ChangeAddress, Selection } from "../filters/address";
import { CountAll } from "../filters/CountAll";
import { topLevel, type Questions } from "../filters/questions";
import { optionsOf } from "../filters/QuestionSelect";
import { useHasAudience, useHasReporting } from "../sessions/viewer";
import { ExportScope } from "./ExportScope";
import { OptionFields } from "./OptionFields";
import { applies, DEFAULT_OPTIONS, inEffect, isCodebook } from "./options";
import { Presets } from "./Presets";

export interface Exportable {
  formId: string;
  selection: Selection;
  questions: Questions;
  address: Address;
  onChange: ChangeAddress;
}

export function NewExport({
  formId,
  selection,
  questions,
  address,
  onChange,
  onStarted,
}: Exportable & { onStarted: () => void }): ReactNode {
  const mutate = useMutate();
  const hasReporting = useHasReporting();
  const hasAudience = useHasAudience();
  const fields = useForm({ initialValues: DEFAULT_OPTIONS });
  const [columns, setColumns] = useState<string[]>([]);
  const options = inEffect(fields.getValues());
  const takesColumns = applies("columns", options);

  const start = useAction(async () => {
    const { startExport } = await mutate(StartExportDocument, {
      input: {
        formId,
        ...selection,
        ...options,
        // A preset may date from when the module was on.
        includeAudience: options.includeAudience && hasAudience,
        columns: takesColumns && columns.length > 0 ? columns : null,
      },
    });
    unwrap(startExport, "job");
    onStarted();
  }, fields);

  return (
    <Stack gap="sm">
      {!isCodebook(options.format) && (
        <ExportScope formId={formId} selection={selection} isFiles={options.format === "FILES"}>
          <CountAll address={address} onChange={onChange} />
        </ExportScope>
      )}
      {hasReporting && (
        <>
          <Presets options={options} onChoose={fields.setValues} />
          <Divider />
        </>
      )}
      <form onSubmit={fields.onSubmit(start.run)}>
        <Stack gap="sm">
          <OptionFields fields={fields} />
          {takesColumns && (
            <MultiSelect
              label="Questions"
              placeholder={columns.length > 0 ? undefined : "All of them"}
              searchable
              limit={MOST_OPTIONS}
              nothingFoundMessage="No such question"
              data={optionsOf(topLevel(questions))}
              value={columns}
              onChange={setColumns}
            />
          )}
          <ErrorAlert error={start.error} />
          <Group
            justify="flex-end"
            pos="sticky"
            bottom={0}
            py="xs"
            bg="var(--mantine-color-body)"
            style={{ zIndex: 2 }}
          >
            <Button type="submit" loading={start.isPending}>
              Start export
            </Button>
          </Group>
        </Stack>
      </form>
    </Stack>
  );
}
