import {
  ConfirmParticipantImportDocument,
  ReviseParticipantImportDocument,
  unwrap,
  type ImportFieldsFragment,
  type ImportTargetFieldsFragment,
} from "@formgate/client";
import { Alert, Box, Button, Fieldset, Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { Link } from "react-router";
import { useMutate } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { Figure } from "../../ui/Figure";
import { formatCount, formatPeople } from "../../ui/format";
import { UnsavedGuard } from "../../ui/UnsavedGuard";
import { useAction } from "../../ui/useAction";
import { importPath } from "../audience/paths";
import { CancelImport } from "./CancelImport";
import { Columns } from "./Columns";
import { HiddenParts } from "./HiddenParts";
import { OptionFields } from "./OptionFields";
import {
  revisedOptions,
  withChanges,
  withSuggestedType,
  type Settings,
  type Uses,
} from "./mapping";
import { Rejections } from "./Rejections";
import { SourceFields } from "./SourceFields";
import { importNow } from "./standing";

interface Props {
  /** As its last finished check left it. */
  checked: ImportFieldsFragment;
  audience: ImportTargetFieldsFragment;
  /** Of a newer check, while that runs. */
  progress: ReactNode;
  reload: () => void;
}

interface Draft {
  /** The check that it changes. The next one has taken it in. */
  jobId: string;
  settings: Partial<Settings>;
  edits: Uses;
}

export function Review({ checked, audience, progress, reload }: Props): ReactNode {
  const { id, job, columns, status } = checked;
  const mutate = useMutate();
  const [draft, setDraft] = useState<Draft>();
  const { settings, edits }: Omit<Draft, "jobId"> =
    draft?.jobId === job.id ? draft : { settings: {}, edits: {} };
  const isChanged =
    Object.keys(edits).length > 0 ||
    Object.entries(settings).some(
      ([name, value]) => value !== checked.options[name as keyof Settings],
    );
  const changeSettings = (changes: Partial<Settings>): void =>
    setDraft({ jobId: job.id, settings: { ...settings, ...changes }, edits });
  const changeUses = (changes: Uses): void =>
    setDraft({ jobId: job.id, settings, edits: withChanges(columns, edits, changes) });

  const check = useAction(async (source: Partial<Settings>) => {
    changeSettings(source);
    const input = { id, ...revisedOptions(checked.options, { ...settings, ...source }, edits) };
    const { reviseParticipantImport } = await mutate(ReviseParticipantImportDocument, { input });
    unwrap(reviseParticipantImport, "participantImport");
  });
  const confirm = useAction(async () => {
    // The server writes its latest check, which another tab may have ordered.
    if ((await importNow(id)).job.id !== job.id) {
      reload();
      throw new Error(
        "Nobody was imported: this import was changed somewhere else. It is now shown as it stands.",
      );
    }
    const { confirmParticipantImport } = await mutate(ConfirmParticipantImportDocument, {
      input: { id },
    });
    unwrap(confirmParticipantImport, "participantImport");
  });
  const isBusy = Boolean(progress) || check.isPending || confirm.isPending;
  const isCurrent = !isChanged && !progress;
  const options = { ...checked.options, ...settings };

  return (
    <>
      <UnsavedGuard when={isChanged && !progress} />
      <Fieldset variant="unstyled" disabled={isBusy} miw={0} m={0}>
        <Stack gap="xl">
          {status === "FAILED" && (
            <Alert color="red" title="This file can't be read">
              <Stack gap="xs" align="flex-start">
                {job.error}
                <Button
                  component={Link}
                  to={importPath(checked.formId)}
                  variant="default"
                  size="xs"
                >
                  Import another file
                </Button>
              </Stack>
            </Alert>
          )}
          <HiddenParts checked={checked} options={options} onChange={check.run} />
          {status === "CHECKED" && (
            <Stack gap="xl" opacity={isCurrent ? 1 : 0.5}>
              <Forecast checked={checked} />
              <Rejections current={checked} />
            </Stack>
          )}
          <SourceFields checked={checked} options={options} onChange={check.run} />
          {columns.length > 0 && (
            <>
              <Columns
                key={checked.sheet}
                checked={checked}
                audience={audience}
                edits={edits}
                onChange={changeUses}
              />
              <OptionFields options={options} onChange={changeSettings} />
            </>
          )}
        </Stack>
      </Fieldset>
      <Paper p="sm" pos="sticky" bottom={8} shadow="md" style={{ zIndex: 3 }}>
        <Stack gap="xs">
          <ErrorAlert error={check.error ?? confirm.error} />
          <Group gap="xs" justify="flex-end">
            <Box flex="1 1 16rem">
              {progress || (
                <Text size="sm" role="status">
                  {isChanged
                    ? "Check the file with your changes before you import it."
                    : nextStep(checked)}
                  {isCurrent &&
                    checked.rejectedCount > 0 &&
                    ` It leaves out ${formatCount(checked.rejectedCount, "rejected row")}.`}
                  {isCurrent &&
                    checked.hiddenRowCount > 0 &&
                    !options.includeHiddenRows &&
                    ` It leaves out ${formatCount(checked.hiddenRowCount, "hidden row")}.`}
                  {isCurrent && status === "CHECKED" && typeAdvice(checked)}
                </Text>
              )}
            </Box>
            <CancelImport current={checked} />
            {isCurrent && checked.allowedActions.includes("CONFIRM") ? (
              <Button
                key="confirm"
                disabled={checked.acceptedCount === 0}
                loading={confirm.isPending}
                // A small file is checked within a double click on the button that was here.
                onClick={({ detail }) => detail < 2 && confirm.run()}
              >
                Import {formatPeople(checked.acceptedCount)}
              </Button>
            ) : (
              <Button
                disabled={!isChanged && status !== "FAILED"}
                loading={isBusy}
                onClick={() => check.run({})}
              >
                Check again
              </Button>
            )}
          </Group>
        </Stack>
      </Paper>
    </>
  );
}

function Forecast({ checked }: { checked: ImportFieldsFragment }): ReactNode {
  const { newCount, acceptedCount, rejectedCount, columns, options } = checked;
  const created = new Set(columns.filter(({ isNew }) => isNew).map((each) => each.variableName));
  return (
    <Paper p="md">
      <SimpleGrid cols={{ base: 2, sm: 4 }}>
        <Figure
          isLarge
          label={options.isTest ? "New test people" : "New people"}
          value={newCount.toLocaleString()}
        />
        <Figure isLarge label="Already here" value={(acceptedCount - newCount).toLocaleString()} />
        <Figure isLarge label="Rejected rows" value={rejectedCount.toLocaleString()} />
        <Figure isLarge label="New properties" value={created.size.toLocaleString()} />
      </SimpleGrid>
    </Paper>
  );
}

/** The columns may be out of sight, and a type is for good. */
function typeAdvice({ columns }: ImportFieldsFragment): string {
  const count = columns.filter((column) => withSuggestedType(column, column)).length;
  return count > 0
    ? ` ${formatCount(count, "column")} will be text, unless you use the suggested ${count === 1 ? "type" : "types"}.`
    : "";
}

function nextStep({
  status,
  questions,
  options,
  acceptedCount,
  newCount,
}: ImportFieldsFragment): string {
  if (status === "FAILED") return "Nobody has been imported.";
  if (status === "NEEDS_ANSWERS")
    return `Answer ${formatCount(questions.length, "question")} to go on.`;
  if (acceptedCount === 0) return "No row can be imported.";
  const known = formatPeople(acceptedCount - newCount);
  if (acceptedCount === newCount) return "The import is ready.";
  if (options.isTest) return `It changes nothing for the ${known} already here.`;
  const clears = options.emptyCells === "CLEAR" || options.missingProperties === "CLEAR";
  return `It updates ${clears ? "and may erase " : ""}the values of the ${known} already here.`;
}
