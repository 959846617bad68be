import { Paper, SimpleGrid } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import { formatDefinition, parseDefinition } from "../editor/definitionText";
import type { Source } from "../editor/JsonPane";
import { Panes } from "../editor/Panes";
import { Preview } from "../editor/Preview";
import { ThemeFields } from "./ThemeFields";

const SAMPLE = {
  title: "A sample form",
  description: "This is how the theme looks to respondents.",
  elements: [
    { type: "rating", name: "score", title: "How was your visit?", defaultValue: 4 },
    {
      type: "radiogroup",
      name: "again",
      title: "Would you come again?",
      choices: ["Yes", "No"],
      defaultValue: "Yes",
    },
    { type: "text", name: "name", title: "Your name", isRequired: true },
  ],
};

export function ThemePanes(source: Source): ReactNode {
  const { definition: theme } = useMemo(() => parseDefinition(source.text), [source.text]);
  return (
    <>
      <Paper p="md">
        <SimpleGrid cols={{ base: 2, sm: 3, lg: 6 }} spacing="sm">
          <ThemeFields
            theme={theme ?? {}}
            disabled={source.readOnly || !theme}
            onChange={(changed) => source.onChange(formatDefinition(changed))}
          />
        </SimpleGrid>
      </Paper>
      <Panes
        {...source}
        label="Theme JSON"
        preview={(json) => <Preview definition={SAMPLE} theme={json} />}
      />
    </>
  );
}
