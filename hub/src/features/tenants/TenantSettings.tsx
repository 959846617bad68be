import { RolesDocument, type TenantFieldsFragment as Tenant } from "@formgate/client";
import {
  Button,
  Input,
  NativeSelect,
  Stack,
  Switch,
  Textarea,
  TextInput,
  type NativeSelectProps,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { CopyField } from "../../ui/CopyField";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { REQUIRED } from "../../ui/fields";
import { Panel } from "../../ui/Section";
import { UnsavedGuard } from "../../ui/UnsavedGuard";
import { NoSmtpNotice } from "../mail/NoSmtpNotice";
import { useSaveSettings } from "./useSaveSettings";

function settingsOf({ name, description, allowsRegistration, registrationRoleId }: Tenant) {
  return {
    name,
    description: description ?? "",
    allowsRegistration,
    registrationRoleId: registrationRoleId ?? "",
  };
}

export function TenantSettings({ tenant }: { tenant: Tenant }): ReactNode {
  const fields = useForm({ initialValues: settingsOf(tenant) });
  const maySetRegistration = tenant.allowedActions.includes("SET_REGISTRATION");
  const save = useSaveSettings(tenant.id, fields, settingsOf);

  return (
    <Panel title="Details">
      <form onSubmit={fields.onSubmit(save.run)}>
        <Stack>
          <TextInput label="Name" {...REQUIRED} {...fields.getInputProps("name")} />
          <Textarea
            label="Description"
            autosize
            minRows={2}
            {...fields.getInputProps("description")}
          />
          <Input.Wrapper
            label="Link"
            labelElement="div"
            description="The workspace's own page for signing in and registering."
          >
            <Stack mt={6}>
              <CopyField label="Link to the workspace" value={tenant.url} />
            </Stack>
          </Input.Wrapper>
          <Switch
            label="Self-registration"
            description={`Anyone with the link can join, once they confirm their address.${maySetRegistration ? "" : " Only those who may invite people can change this."}`}
            disabled={!maySetRegistration}
            {...fields.getInputProps("allowsRegistration", { type: "checkbox" })}
          />
          {fields.values.allowsRegistration && maySetRegistration && (
            <>
              <RegistrationRole {...fields.getInputProps("registrationRoleId")} />
              <NoSmtpNotice />
            </>
          )}
          <ErrorAlert error={save.error} />
          <Button type="submit" mr="auto" disabled={!fields.isDirty()} loading={save.isPending}>
            Save settings
          </Button>
        </Stack>
      </form>
      <UnsavedGuard when={fields.isDirty()} />
    </Panel>
  );
}

function RegistrationRole(props: NativeSelectProps): ReactNode {
  const roles = useLoad(RolesDocument, {}).data?.roles ?? [];
  return (
    <NativeSelect
      label="Role of those who register"
      description="Strangers can get whatever it allows."
      data={[
        { value: "", label: "Default (Respondent)" },
        ...roles
          .filter(({ isAdmin }) => !isAdmin)
          .map(({ id, name, allowedActions }) => ({
            value: id,
            label: name,
            disabled: !allowedActions.includes("INVITE"),
          })),
      ]}
      {...props}
    />
  );
}
