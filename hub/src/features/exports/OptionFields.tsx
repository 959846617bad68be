import type { ExportOptions } from "@formgate/client";
import { Autocomplete, Checkbox, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import type { ReactNode } from "react";
import { useHasAudience, useHasReporting } from "../sessions/viewer";
import { applies, FORMATS, headersFor, inEffect, WITHOUT_REPORTING } from "./options";

const TIME_ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];
const VALUES = [
  { value: "VALUES", label: "Stored values" },
  { value: "LABELS", label: "Labels" },
  { value: "CODES", label: "Numeric codes" },
];
const PROFILES = [
  { value: "DEFAULT", label: "Formgate: every answer" },
  { value: "ENDATIX", label: "Endatix: its columns and omissions" },
];

export function OptionFields({ fields }: { fields: UseFormReturnType<ExportOptions> }): ReactNode {
  const hasReporting = useHasReporting();
  const hasAudience = useHasAudience();
  const chosen = fields.getValues();
  return (
    <>
      <NativeSelect
        label="Format"
        description={FORMATS[chosen.format].hint}
        inputWrapperOrder={["label", "input", "description", "error"]}
        data={Object.entries(FORMATS)
          .filter(([format]) => hasReporting || WITHOUT_REPORTING.includes(format))
          .map(([value, { label }]) => ({ value, label }))}
        {...fields.getInputProps("format")}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        {applies("headers", chosen) && (
          <NativeSelect
            label="Headers"
            data={headersFor(chosen.format)}
            {...fields.getInputProps("headers")}
            value={inEffect(chosen).headers}
          />
        )}
        {applies("values", chosen) && (
          <NativeSelect label="Choices" data={VALUES} {...fields.getInputProps("values")} />
        )}
        {applies("timeZone", chosen) && (
          <Autocomplete
            label="Time zone"
            data={TIME_ZONES}
            limit={50}
            {...fields.getInputProps("timeZone")}
          />
        )}
        {applies("profile", chosen) && hasReporting && (
          <NativeSelect label="Profile" data={PROFILES} {...fields.getInputProps("profile")} />
        )}
        {applies("locale", chosen) && (
          <TextInput
            label="Language"
            placeholder="The form's own, or a code such as de"
            {...fields.getInputProps("locale")}
            value={chosen.locale ?? ""}
          />
        )}
      </SimpleGrid>
      {applies("includeAudience", chosen) && hasAudience && (
        <Checkbox
          label="Include the audience's values"
          description="A column for each property, with the value that the response was given."
          {...fields.getInputProps("includeAudience", { type: "checkbox" })}
        />
      )}
      {applies("includeSetAsideAnswers", chosen) && (
        <Checkbox
          label="Include set-aside answers"
          description="What was sent but dropped or changed by checking, such as an answer to a hidden question."
          {...fields.getInputProps("includeSetAsideAnswers", { type: "checkbox" })}
        />
      )}
      {applies("flattenLineBreaks", chosen) && (
        <Checkbox
          label="Turn line breaks into spaces"
          {...fields.getInputProps("flattenLineBreaks", { type: "checkbox" })}
        />
      )}
      {applies("raw", chosen) && (
        <Checkbox
          label="Raw CSV, for programs"
          description="Don't open it in a spreadsheet: an answer could run there as a formula."
          {...fields.getInputProps("raw", { type: "checkbox" })}
        />
      )}
    </>
  );
}
