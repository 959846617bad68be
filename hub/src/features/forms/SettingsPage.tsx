import { FormSettingsDocument } from "@formgate/client";
import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { Loaded } from "../../ui/Loaded";
import { Quotas } from "../quotas/Quotas";
import { useHasReporting } from "../sessions/viewer";
import { Deletion } from "./Deletion";
import { FlatRows } from "./FlatRows";
import { useCurrentForm } from "./FormLayout";
import { SettingsForm } from "./settings/SettingsForm";
import { allows } from "./tabs";

export function SettingsPage(): ReactNode {
  const form = useCurrentForm();
  const hasReporting = useHasReporting();
  const mayRebuild = allows(form, "EDIT") && allows(form, "VIEW_SUBMISSIONS");
  return (
    <Loaded load={useLoad(FormSettingsDocument, { id: form.id })}>
      {({ form: settings, viewer }) => (
        <Stack maw={640}>
          {settings && allows(form, "EDIT") && (
            <SettingsForm form={settings} usualResumeHours={viewer.tenant.resumeHours} />
          )}
          {allows(form, "MANAGE_QUOTAS") && <Quotas form={form} />}
          {form.activeVersion && hasReporting && mayRebuild && <FlatRows formId={form.id} />}
          {allows(form, "DELETE") && <Deletion form={form} />}
        </Stack>
      )}
    </Loaded>
  );
}
