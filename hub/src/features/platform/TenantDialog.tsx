import {
  check,
  CreateTenantDocument,
  UpdateTenantDocument,
  type TenantFieldsFragment as Tenant,
} from "@formgate/client";
import { Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { reloadViewer, useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/useAction";
import type { Sent } from "../invitations/SentDialog";

interface Props {
  /** Left out for a new one. */
  tenant?: Tenant;
  onInvited: (sent: Sent) => void;
  onClose: () => void;
}

export function TenantDialog({ tenant, onInvited, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const fields = useForm({
    initialValues: {
      name: tenant?.name ?? "",
      description: tenant?.description ?? "",
      adminEmail: "",
    },
  });
  const save = useAction(async () => {
    const { name, description, adminEmail } = fields.getValues();
    const details = { name, description: description || null };
    if (tenant) {
      check(
        (await mutate(UpdateTenantDocument, { input: { id: tenant.id, ...details } })).updateTenant,
      );
      void reloadViewer();
    } else {
      const { createTenant } = await mutate(CreateTenantDocument, {
        input: { ...details, adminEmail: adminEmail || null },
      });
      check(createTenant);
      if (adminEmail) onInvited({ email: adminEmail, url: createTenant.invitationUrl });
    }
    onClose();
  }, fields);

  return (
    <FormDialog
      title={tenant ? "Edit workspace" : "New workspace"}
      submitLabel={tenant ? "Save workspace" : "Create workspace"}
      action={save}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus {...REQUIRED} {...fields.getInputProps("name")} />
      <Textarea
        label="Description"
        placeholder="Optional"
        autosize
        minRows={2}
        {...fields.getInputProps("description")}
      />
      {!tenant && (
        <TextInput
          label="First admin's address"
          description="They get an invitation. Without one, enter the workspace later and invite them from there."
          placeholder="Optional"
          type="email"
          autoComplete="off"
          {...fields.getInputProps("adminEmail")}
        />
      )}
    </FormDialog>
  );
}
