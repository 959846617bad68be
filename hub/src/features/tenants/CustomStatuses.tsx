import {
  check,
  CollectionStatusesDocument,
  CreateCollectionStatusDocument,
  DeleteCollectionStatusDocument,
  type CollectionStatusFieldsFragment as Status,
  type SubmissionPhase,
} from "@formgate/client";
import { Button, Code, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useLoad, useMutate } from "../../app/api";
import { ConfirmAction } from "../../ui/ConfirmAction";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { RowMenu } from "../../ui/RowMenu";
import { Panel } from "../../ui/Section";
import { useAction } from "../../ui/useAction";
import { PHASES } from "../submissions/statuses";

const PHASE_HINTS: Record<SubmissionPhase, string> = {
  PENDING: "The respondent is still expected to begin.",
  ACTIVE: "The respondent can go on answering.",
  COMPLETED: "Only a response that is complete already can get it.",
  CLOSED: "It ends an unfinished response for good.",
  LAPSED: "The response was left, and can be resumed.",
};

export function CustomStatuses(): ReactNode {
  const mutate = useMutate();
  const load = useLoad(CollectionStatusesDocument, {});
  const [isAdding, adding] = useDisclosure();
  const [doomed, setDoomed] = useState<Status>();
  const remove = async ({ code }: Status): Promise<void> => {
    const reply = await mutate(DeleteCollectionStatusDocument, { input: { code } });
    load.reload();
    check(reply.deleteCollectionStatus);
  };

  return (
    <Panel
      title="Collection statuses"
      text="Add your own, such as No answer or Call back, for staff to set on responses."
      tools={
        <Button variant="default" leftSection={<Plus size={16} />} onClick={adding.open}>
          Add status
        </Button>
      }
    >
      <Loaded load={load}>
        {({ collectionStatuses: all }) => (
          <>
            {all
              .filter(({ isBuiltIn }) => !isBuiltIn)
              .map((status) => (
                <Group key={status.code} justify="space-between" wrap="nowrap">
                  <div style={{ overflowWrap: "anywhere" }}>
                    <Text size="sm" fw={600}>
                      {status.label}
                    </Text>
                    <Text size="sm" c="dimmed">
                      <Code>{status.code}</Code> · {PHASES[status.phase].label}
                    </Text>
                  </div>
                  <RowMenu
                    name={status.label}
                    actions={[
                      {
                        label: "Delete",
                        isAllowed: true,
                        isDestructive: true,
                        onClick: () => setDoomed(status),
                      },
                    ]}
                  />
                </Group>
              ))}
            <Text size="sm" c="dimmed">
              Built in: {all.flatMap(({ isBuiltIn, label }) => (isBuiltIn ? label : [])).join(", ")}
              .
            </Text>
          </>
        )}
      </Loaded>
      {isAdding && <NewStatus onClose={adding.close} />}
      {doomed && (
        <ConfirmAction
          title="Delete this status?"
          confirmLabel="Delete status"
          text={`Responses that have “${doomed.label}” keep it, and show it as ${doomed.code}. It can no longer be set.`}
          perform={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </Panel>
  );
}

function codeFrom(label: string): string {
  const words = label.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (words.match(/[a-z0-9]+/g) ?? []).join("_").slice(0, 50);
}

function NewStatus({ onClose }: { onClose: () => void }): ReactNode {
  const mutate = useMutate();
  const fields = useForm<{ label: string; code: string; phase: SubmissionPhase }>({
    initialValues: { label: "", code: "", phase: "PENDING" },
  });
  const { label, code, phase } = fields.getValues();
  const create = useAction(async () => {
    const reply = await mutate(CreateCollectionStatusDocument, { input: fields.getValues() });
    check(reply.createCollectionStatus);
    onClose();
  }, fields);

  return (
    <FormDialog title="Add a status" submitLabel="Add" action={create} onClose={onClose}>
      <TextInput
        label="Label"
        data-autofocus
        {...REQUIRED}
        {...fields.getInputProps("label")}
        onChange={({ currentTarget: { value } }) => {
          fields.setFieldValue("label", value);
          if (code === codeFrom(label)) fields.setFieldValue("code", codeFrom(value));
        }}
      />
      <TextInput
        label="Code"
        description="Exports, webhooks and the API use it."
        {...REQUIRED}
        {...fields.getInputProps("code")}
      />
      <NativeSelect
        label="Phase"
        description={PHASE_HINTS[phase]}
        inputWrapperOrder={["label", "input", "description", "error"]}
        data={Object.entries(PHASES).map(([value, { label }]) => ({ value, label }))}
        {...fields.getInputProps("phase")}
      />
    </FormDialog>
  );
}
