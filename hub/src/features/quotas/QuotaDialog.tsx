import {
  check,
  CreateQuotaDocument,
  QuotasDocument,
  UpdateQuotaDocument,
  type FormFieldsFragment,
  type QuotaFieldsFragment as Quota,
} from "@formgate/client";
import { NumberInput, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { lazy, Suspense, useState, type ReactNode } from "react";
import { request, useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { formatCount } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Loading } from "../../ui/Loaded";
import { rebase } from "../../ui/rebase";
import { RebasedNotice } from "../../ui/RebasedNotice";
import { useAction } from "../../ui/useAction";

// The menus need SurveyJS, and the other settings don't.
const QuotaCondition = lazy(async () => ({
  default: (await import("./QuotaCondition")).QuotaCondition,
}));

// More would not fit GraphQL's Int, and the server's refusal would name no field.
const MAX_LIMIT = 2 ** 31 - 1;

interface Props {
  form: FormFieldsFragment;
  /** Left out for a new one. */
  quota?: Quota;
  onClose: () => void;
}

function valuesOf(quota?: Quota) {
  return { name: quota?.name ?? "", limit: quota?.limit ?? "", when: quota?.when ?? "" };
}

export function QuotaDialog({ form, quota, onClose }: Props): ReactNode {
  const formId = form.id;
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
  const { when } = fields.getValues();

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
      <Suspense fallback={<Loading />}>
        <QuotaCondition
          form={form}
          expression={when}
          error={fields.errors.when ?? (when === stored?.when ? stored.problem : undefined)}
          onChange={(text) => fields.setFieldValue("when", text)}
        />
      </Suspense>
      {stored?.problem && when.trim() !== (stored.when ?? "") && (
        <Text size="sm">
          A new condition counts all responses afresh. To go on counting the earlier ones, keep the
          old comparison and choose “One is enough”.
        </Text>
      )}
      {stored && stored.expired > 0 && when.trim() !== (stored.when ?? "") && (
        <Text size="sm">
          Retention has erased {formatCount(stored.expired, "response")} that can't be counted
          afresh, so their places stay taken. A new quota starts without them.
        </Text>
      )}
    </FormDialog>
  );
}
