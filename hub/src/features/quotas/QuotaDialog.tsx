import {
  check,
  CreateQuotaDocument,
  QuotasDocument,
  UpdateQuotaDocument,
  type QuotaFieldsFragment as Quota,
} from "@formgate/client";
import { NumberInput, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState, type ReactNode } from "react";
import { request, useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { rebase } from "../../ui/rebase";
import { RebasedNotice } from "../../ui/RebasedNotice";
import { useAction } from "../../ui/useAction";

// More would not fit GraphQL's Int, and the server's refusal would name no field.
const MAX_LIMIT = 2 ** 31 - 1;

interface Props {
  formId: string;
  /** Left out for a new one. */
  quota?: Quota;
  onClose: () => void;
}

function valuesOf(quota?: Quota) {
  return { name: quota?.name ?? "", limit: quota?.limit ?? "", when: quota?.when ?? "" };
}

export function QuotaDialog({ formId, quota, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const [newer, setNewer] = useState<Quota>();
  const stored = newer ?? quota;
  const fields = useForm({ initialValues: valuesOf(quota) });
  const save = useAction(async () => {
    const { name, limit, when } = fields.getValues();
    if (Number(limit) > MAX_LIMIT) {
      fields.setFieldError("limit", "This limit is too high.");
      return;
    }
    const values = { name, limit: Number(limit), when: when.trim() || null };
    if (stored) {
      const { id, revision } = stored;
      // A condition that has a problem would be refused if it were sent again.
      const when = values.when === stored.when ? undefined : values.when;
      const { updateQuota } = await mutate(UpdateQuotaDocument, {
        input: { id, revision, ...values, when },
      });
      if (updateQuota.errors.some(({ code }) => code === "CONFLICT")) {
        const latest = (await request(QuotasDocument, { formId })).quotas.find(
          (one) => one.id === id,
        );
        if (latest && latest.revision !== revision) {
          rebase(fields, valuesOf(latest));
          setNewer(latest);
          return;
        }
      }
      check(updateQuota);
    } else check((await mutate(CreateQuotaDocument, { input: { formId, ...values } })).createQuota);
    onClose();
  }, fields);

  return (
    <FormDialog
      title={quota ? "Edit quota" : "New quota"}
      submitLabel={quota ? "Save quota" : "Create quota"}
      action={save}
      onClose={onClose}
    >
      {newer && (
        <RebasedNotice>
          It is now “{newer.name}”, with a limit of {newer.limit.toLocaleString()} for{" "}
          {newer.when ?? "everyone"}.
        </RebasedNotice>
      )}
      <TextInput
        label="Name"
        description="Respondents don't see it."
        data-autofocus
        {...REQUIRED}
        {...fields.getInputProps("name")}
      />
      <NumberInput
        label="Limit"
        description="Responses that are already complete count too."
        allowNegative={false}
        allowDecimal={false}
        hideControls
        {...REQUIRED}
        {...fields.getInputProps("limit")}
      />
      <Textarea
        label="Condition"
        description="A SurveyJS expression, such as {age} < 30. Name a choice by its value, not its label. Without a condition, every response counts."
        placeholder="Optional"
        autosize
        spellCheck={false}
        autoCapitalize="off"
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
        {...fields.getInputProps("when")}
      />
    </FormDialog>
  );
}
