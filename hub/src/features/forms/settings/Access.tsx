import { Input, SimpleGrid, Switch, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { DAY_AND_TIME } from "../../../ui/fields";
import { BROWSER_TIME_ZONE } from "../../../ui/format";
import { Panel } from "../../../ui/Section";
import { useServer } from "../../sessions/server";
import type { Fields, Settings } from "./values";

export function Access({ form, fields }: { form: Settings; fields: Fields }): ReactNode {
  const { hasCaptcha } = useServer();
  const { isPublic, limitOnePerPerson } = fields.getValues();
  const toggle = (name: string) => fields.getInputProps(name, { type: "checkbox" });
  return (
    <Panel title="Who answers, and when">
      <Switch
        label="Enabled"
        description="Turn this off to stop taking answers. Responses are kept."
        {...toggle("isEnabled")}
      />
      <Switch
        label="Public"
        description={
          limitOnePerPerson
            ? "With the limit below, the form stays private."
            : "Anyone with the link can answer, without signing in."
        }
        disabled={limitOnePerPerson}
        {...toggle("isPublic")}
      />
      <Switch
        label="One response per person"
        description="For a private form. Each member resumes theirs on any device. Once the form is published, it can't be switched off."
        disabled={isPublic || (form.limitOnePerPerson && !!form.activeVersion)}
        {...toggle("limitOnePerPerson")}
      />
      {/* One that is on can always be switched off. */}
      {(hasCaptcha || form.requiresCaptcha) && (
        <Switch
          label="CAPTCHA"
          description="Everyone but signed-in members passes it to complete the form."
          {...toggle("requiresCaptcha")}
        />
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label="Opens" {...DAY_AND_TIME} {...fields.getInputProps("opensAt")} />
        <TextInput label="Closes" {...DAY_AND_TIME} {...fields.getInputProps("closesAt")} />
      </SimpleGrid>
      <Input.Description>
        Times are in your time zone, {BROWSER_TIME_ZONE}. Leave one empty for no limit.
      </Input.Description>
    </Panel>
  );
}
