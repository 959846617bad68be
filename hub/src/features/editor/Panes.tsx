import { Paper, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { EditorView, type ReactCodeMirrorRef } from "@uiw/react-codemirror";
import { useMemo, useRef, useState, type ReactNode } from "react";
import type { JsonObject } from "../../survey/json";
import { parseDefinition, type Span } from "./definitionText";
import classes from "./editor.module.css";
import { FindingList } from "./FindingList";
import { JsonEditor } from "./JsonEditor";
import { Preview } from "./Preview";
import { useFindings } from "./useFindings";

export function Panes({
  text,
  onChange,
  pane,
  readOnly,
}: {
  text: string;
  onChange: (text: string) => void;
  pane: string;
  readOnly: boolean;
}): ReactNode {
  const [settledText] = useDebouncedValue(text, 300);
  const { definition, problem } = useMemo(() => parseDefinition(settledText), [settledText]);
  // While the JSON is broken, the preview keeps the last form that could be read.
  const [shown, setShown] = useState<JsonObject>({});
  if (definition && definition !== shown) setShown(definition);
  const findings = useFindings(settledText);
  const editor = useRef<ReactCodeMirrorRef>(null);
  const select = ({ from, to }: Span): void => {
    const view = editor.current?.view;
    if (!view || to > view.state.doc.length) return;
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    view.dispatch({ selection: { anchor: from, head: to }, effects });
    view.focus();
  };

  return (
    <div className={classes.panes} data-pane={pane}>
      <Paper component="section" aria-label="Definition" className={classes.pane}>
        <Text
          size="sm"
          className={classes.paneTitle}
          c={problem ? "var(--fg-danger)" : "dimmed"}
          aria-live="polite"
        >
          {problem?.message ?? "SurveyJS JSON"}
        </Text>
        <div className={classes.source}>
          <JsonEditor
            text={text}
            onChange={onChange}
            findings={findings}
            readOnly={readOnly}
            ref={editor}
          />
        </div>
        {findings && !problem && <FindingList findings={findings} onPick={select} />}
      </Paper>
      <Paper component="section" aria-label="Preview" className={classes.pane}>
        <Preview definition={shown} />
      </Paper>
    </div>
  );
}
