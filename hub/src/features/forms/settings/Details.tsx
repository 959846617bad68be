import { LibraryItemsDocument } from "@formgate/client";
import { NativeSelect, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../../app/api";
import { ErrorAlert } from "../../../ui/ErrorAlert";
import { REQUIRED } from "../../../ui/fields";
import { Panel } from "../../../ui/Section";
import { FolderSelect } from "../../folders/FolderSelect";
import type { Fields, Settings } from "./values";

export function Details({ form, fields }: { form: Settings; fields: Fields }): ReactNode {
  const themes = useLoad(LibraryItemsDocument, { kind: "THEME" });
  return (
    <Panel title="Details">
      <TextInput
        label="Name"
        description="Shown in the Hub. Respondents see the title in the form itself."
        {...REQUIRED}
        {...fields.getInputProps("name")}
      />
      <Textarea label="Description" autosize minRows={2} {...fields.getInputProps("description")} />
      <FolderSelect of="form" currentId={form.folderId} {...fields.getInputProps("folderId")} />
      <NativeSelect
        label="Theme"
        description="Themes are made in the library. Respondents see a change at once."
        data={[
          { value: "", label: "Formgate's own" },
          ...(themes.data?.libraryItems ?? []).map(({ id, name }) => ({ value: id, label: name })),
        ]}
        {...fields.getInputProps("themeId")}
      />
      <ErrorAlert error={themes.error} onRetry={themes.reload} />
      <Textarea
        label="Metadata"
        description="A JSON object for your own programs. Respondents can read it."
        placeholder='{"campaign": "spring"}'
        autosize
        maxRows={12}
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
        {...fields.getInputProps("metadata")}
      />
    </Panel>
  );
}
