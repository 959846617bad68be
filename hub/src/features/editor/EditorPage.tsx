import { FormDraftDocument, type FormFieldsFragment } from "@formgate/client";
import { Alert, Button, Group, SegmentedControl, Text } from "@mantine/core";
import { useDisclosure, useHotkeys } from "@mantine/hooks";
import { useState, type ReactNode } from "react";
import { useLoad } from "../../app/api";
import { NotFound } from "../../app/Fallbacks";
import { Loaded } from "../../ui/Loaded";
import { UnsavedGuard } from "../../ui/UnsavedGuard";
import { useAction } from "../../ui/useAction";
import { useCurrentForm } from "../forms/FormLayout";
import { PublishDialog } from "../forms/PublishDialog";
import { allows } from "../forms/tabs";
import { DefinitionError } from "./DefinitionError";
import { Panes } from "./Panes";
import { useDraft, type StoredDraft } from "./useDraft";

export function EditorPage(): ReactNode {
  const form = useCurrentForm();
  return (
    <Loaded load={useLoad(FormDraftDocument, { id: form.id })}>
      {({ form: stored }) => (stored ? <Editor form={form} stored={stored} /> : <NotFound />)}
    </Loaded>
  );
}

function Editor({ form, stored }: { form: FormFieldsFragment; stored: StoredDraft }): ReactNode {
  const draft = useDraft(stored);
  const { rival } = draft;
  const mayEdit = allows(form, "EDIT");
  const [pane, setPane] = useState("JSON");
  const [isPublishing, publishing] = useDisclosure();
  const save = useAction(async (options: { over?: StoredDraft; thenPublish?: boolean }) => {
    if ((await draft.save(options.over)) && options.thenPublish) publishing.open();
  });
  useHotkeys(mayEdit ? [["mod+S", () => save.run({})]] : [], [], true);

  return (
    <>
      <Group gap="xs">
        <Text size="sm" c="dimmed" role="status" flex={1}>
          {describeDraft(form, draft.isDirty)}
          {!mayEdit && ". You can read it, but not change it."}
        </Text>
        {mayEdit && (
          <Button
            variant="default"
            disabled={!draft.isDirty}
            loading={save.isPending}
            onClick={() => save.run({})}
          >
            Save
          </Button>
        )}
        {allows(form, "PUBLISH") && (
          <Button
            disabled={!draft.isDirty && !!form.activeVersion && !form.hasUnpublishedChanges}
            onClick={() => save.run({ thenPublish: true })}
          >
            Publish
          </Button>
        )}
      </Group>
      <DefinitionError error={save.error} text={draft.text} />
      {rival && (
        <Alert color="yellow" title="This draft was changed somewhere else">
          Your text is still here, unsaved. If you load the other draft, Undo in the editor brings
          yours back.
          <Group gap="xs" mt="sm">
            <Button size="xs" variant="default" onClick={() => save.run({ over: rival })}>
              Overwrite it with mine
            </Button>
            <Button size="xs" variant="default" onClick={() => draft.adopt(rival)}>
              Load the other draft
            </Button>
          </Group>
        </Alert>
      )}
      <SegmentedControl
        hiddenFrom="md"
        data={["JSON", "Preview"]}
        value={pane}
        onChange={setPane}
      />
      <Panes text={draft.text} onChange={draft.setText} pane={pane} readOnly={!mayEdit} />
      {isPublishing && (
        <PublishDialog
          form={form}
          revision={draft.revision}
          onPublished={({ revision }) => draft.setRevision(revision)}
          onClose={publishing.close}
        />
      )}
      <UnsavedGuard when={draft.isDirty} />
    </>
  );
}

function describeDraft(
  { activeVersion, hasUnpublishedChanges }: FormFieldsFragment,
  isDirty: boolean,
): string {
  if (isDirty) return "Unsaved changes";
  if (!activeVersion) return "Saved, not yet published";
  return hasUnpublishedChanges
    ? `Saved. Respondents still see version ${activeVersion.number}`
    : `Published as version ${activeVersion.number}`;
}
