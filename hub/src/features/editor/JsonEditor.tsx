import { json } from "@codemirror/lang-json";
import { linter, lintGutter } from "@codemirror/lint";
import CodeMirror, { EditorView } from "@uiw/react-codemirror";
import type { ReactNode } from "react";
import { parseDefinition } from "./definitionText";

const extensions = [
  json(),
  lintGutter(),
  linter(({ state: { doc } }) => {
    const { problem } = parseDefinition(doc.toString());
    if (!problem || doc.length === 0) return [];
    return [
      { from: problem.offset, to: problem.offset, severity: "error", message: problem.message },
    ];
  }),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Form JSON" }),
  EditorView.theme({
    "&": { fontSize: "13px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mantine-font-family-monospace)", lineHeight: "1.6" },
    ".cm-gutters": { background: "var(--fg-stone-0)", color: "var(--fg-muted)", border: "none" },
  }),
];

const setup = { highlightActiveLine: false, highlightActiveLineGutter: false };

export function JsonEditor({
  text,
  onChange,
}: {
  text: string;
  onChange: (text: string) => void;
}): ReactNode {
  return (
    <CodeMirror
      value={text}
      onChange={onChange}
      extensions={extensions}
      basicSetup={setup}
      // Tab must move on, or keyboard users are trapped here.
      indentWithTab={false}
      placeholder="Paste your form's JSON here"
      height="100%"
      style={{ height: "100%" }}
    />
  );
}
