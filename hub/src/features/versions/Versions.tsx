import {
  FormVersionDefinitionsDocument,
  FormVersionsDocument,
  RestoreFormVersionDocument,
  unwrap,
  type FormFieldsFragment,
  type FormVersionsQuery,
} from "@formgate/client";
import { Alert, Badge, Button, Drawer, Group, Stack, Tabs, Text, Title } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useState, type ReactNode } from "react";
import { useLoad, useMutate } from "../../app/api";
import type { JsonObject } from "../../survey/json";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { formatCount, formatTime } from "../../ui/format";
import { ListTable } from "../../ui/ListTable";
import { Loaded } from "../../ui/Loaded";
import { Snippet } from "../../ui/Snippet";
import { useAction } from "../../ui/useAction";
import { useReturnFocus } from "../../ui/useReturnFocus";
import { formatDefinition } from "../editor/definitionText";
import { PreviewCard } from "../editor/Preview";
import type { StoredDraft } from "../editor/useDraft";
import { allows } from "../forms/tabs";

type Version = FormVersionsQuery["formVersions"][number]["version"];

interface Props {
  formId: string;
  theme: unknown;
  hasUnsavedText: boolean;
  onRestored: (draft: StoredDraft) => void;
  onClose: () => void;
}

export function Versions(props: Props): ReactNode {
  useReturnFocus();
  const load = useLoad(FormVersionsDocument, { formId: props.formId });
  const [shown, show] = useState<Version>();
  return (
    <Drawer opened title="Versions" size="xl" onClose={props.onClose}>
      <Loaded load={load}>
        {({ form, formVersions }) =>
          form && shown ? (
            <VersionView
              {...props}
              form={form}
              version={shown}
              onBack={() => show(undefined)}
              onStale={load.reload}
            />
          ) : (
            <ListTable
              title="Version"
              rows={formVersions.map(({ version, ...counts }) => ({ ...version, ...counts }))}
              name={({ id, number }) => (
                <>
                  Version {number}{" "}
                  {id === form?.activeVersion?.id && <Badge ml={4}>Published</Badge>}
                </>
              )}
              detail={({ publishedAt, submissionCount, completedCount }) => (
                <>
                  <div>{formatTime(publishedAt)}</div>
                  {submissionCount !== null &&
                    `${formatCount(submissionCount, "response")}, ${completedCount?.toLocaleString()} completed`}
                </>
              )}
              columns={[]}
              actionsWidth={84}
              actions={(version) => (
                <Button
                  variant="default"
                  size="xs"
                  aria-label={`View version ${version.number}`}
                  onClick={() => show(version)}
                >
                  View
                </Button>
              )}
            />
          )
        }
      </Loaded>
    </Drawer>
  );
}

interface ViewProps extends Props {
  form: FormFieldsFragment;
  version: Version;
  onBack: () => void;
  onStale: () => void;
}

function VersionView({ form, version, ...props }: ViewProps): ReactNode {
  const mutate = useMutate();
  const load = useLoad(FormVersionDefinitionsDocument, { formId: form.id });
  const isActive = version.id === form.activeVersion?.id;
  const replacesWork = form.hasUnpublishedChanges || props.hasUnsavedText;
  const mayRestore = allows(form, "EDIT") && (replacesWork || !isActive);
  const restore = useAction(async () => {
    const { restoreFormVersion } = await mutate(RestoreFormVersionDocument, {
      input: { id: form.id, revision: form.revision, versionId: version.id },
    });
    if (restoreFormVersion.errors.length > 0) props.onStale();
    props.onRestored(unwrap(restoreFormVersion, "form"));
    notifications.show({
      message: `The draft is version ${version.number} again.${isActive ? "" : " Publish it for respondents to see it."}`,
    });
    props.onClose();
  });

  return (
    <Stack>
      <Group gap="xs">
        <div style={{ flex: "1 1 10rem" }}>
          <Title order={3}>Version {version.number}</Title>
          <Text size="sm" c="dimmed">
            {formatTime(version.publishedAt)}
          </Text>
        </div>
        <Button variant="default" autoFocus onClick={props.onBack}>
          All versions
        </Button>
        {mayRestore && (
          <Button
            color={replacesWork ? "red" : undefined}
            loading={restore.isPending}
            onClick={restore.run}
          >
            {replacesWork ? "Replace the draft" : "Restore as the draft"}
          </Button>
        )}
      </Group>
      {mayRestore && replacesWork && (
        <Alert color="yellow">
          The draft has changes that aren't published. Going back to this version replaces them.
        </Alert>
      )}
      <ErrorAlert error={restore.error} />
      <Loaded load={load}>
        {({ formVersions }) => {
          const definition = formVersions.find((use) => use.version.id === version.id)?.version
            .definition;
          return (
            <Tabs defaultValue="preview" keepMounted={false}>
              <Tabs.List mb="sm">
                <Tabs.Tab value="preview">Form</Tabs.Tab>
                <Tabs.Tab value="json">JSON</Tabs.Tab>
              </Tabs.List>
              <Tabs.Panel value="preview">
                <PreviewCard definition={definition as JsonObject} theme={props.theme} />
              </Tabs.Panel>
              <Tabs.Panel value="json">
                <Snippet>{formatDefinition(definition)}</Snippet>
              </Tabs.Panel>
            </Tabs>
          );
        }}
      </Loaded>
    </Stack>
  );
}
