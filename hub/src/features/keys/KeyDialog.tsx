import {
  check,
  CreateApiKeyDocument,
  unwrap,
  UpdateApiKeyDocument,
  type ApiKeyFieldsFragment as ApiKey,
} from "@formgate/client";
import { NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { formatTime } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/useAction";
import { PermissionPicker } from "../roles/PermissionPicker";

const DAY_MS = 86_400_000;
const EXPIRIES = [
  { value: "7", label: "In 7 days" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "never", label: "Never" },
];

function expiryOf(days: string): string | null {
  return days === "never" ? null : new Date(Date.now() + Number(days) * DAY_MS).toISOString();
}

interface Props {
  /** Left out for a new one. */
  apiKey?: ApiKey;
  /** With the secret, if a key was made. */
  onClose: (secret?: string) => void;
}

export function KeyDialog({ apiKey, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const kept = apiKey?.expiresAt ? [{ value: "kept", label: formatTime(apiKey.expiresAt) }] : [];
  const fields = useForm({
    initialValues: {
      name: apiKey?.name ?? "",
      permissions: apiKey?.permissions ?? [],
      expiresAt: apiKey ? (kept[0]?.value ?? "never") : "90",
    },
  });
  const save = useAction(async () => {
    const { name, permissions, expiresAt } = fields.getValues();
    if (!apiKey) {
      const input = { name, permissions, expiresAt: expiryOf(expiresAt) };
      onClose(unwrap((await mutate(CreateApiKeyDocument, { input })).createApiKey, "secret"));
      return;
    }
    const input = {
      id: apiKey.id,
      name,
      // Sent unchanged, a permission that its owner has lost since would be refused.
      ...(fields.isDirty("permissions") && { permissions }),
      ...(expiresAt !== "kept" && { expiresAt: expiryOf(expiresAt) }),
    };
    check((await mutate(UpdateApiKeyDocument, { input })).updateApiKey);
    onClose();
  }, fields);

  return (
    <FormDialog
      title={apiKey ? "Edit API key" : "New API key"}
      submitLabel={apiKey ? "Save key" : "Create key"}
      size="lg"
      action={save}
      onClose={() => onClose()}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput
          label="Name"
          placeholder="What will use it"
          data-autofocus
          {...REQUIRED}
          {...fields.getInputProps("name")}
        />
        <NativeSelect
          label="Expires"
          data={[...kept, ...EXPIRIES]}
          {...fields.getInputProps("expiresAt")}
        />
      </SimpleGrid>
      <PermissionPicker
        purpose="key"
        value={fields.values.permissions}
        error={fields.errors.permissions}
        onChange={(permissions) => fields.setFieldValue("permissions", permissions)}
      />
    </FormDialog>
  );
}
