import { ActionIcon, Group, Paper, Text } from "@mantine/core";
import { RotateCcw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Loading } from "../../ui/Loaded";
import classes from "./editor.module.css";
import { useSelfContained } from "./fromLibrary";
import { Trial, type PreviewProps } from "./Trial";

export type { PreviewProps };

interface Extras {
  /** Controls for whose values it has. */
  as?: ReactNode;
  /** Between the title and the form. */
  children?: ReactNode;
}

/** The form as a respondent sees it. Nothing typed here is stored. */
export function Preview({ definition, as, children, ...props }: PreviewProps & Extras): ReactNode {
  const whole = useSelfContained(definition);
  const [run, setRun] = useState(0);
  return (
    <>
      <Group className={classes.paneTitle} justify="space-between" gap="xs">
        <Text size="sm" c="dimmed">
          {as ? "Preview as" : "Preview"}
        </Text>
        {as}
        <ActionIcon
          variant="subtle"
          size="sm"
          aria-label="Restart"
          title="Restart"
          onClick={() => setRun(run + 1)}
        >
          <RotateCcw size={14} />
        </ActionIcon>
      </Group>
      {children}
      {/* The keyboard must reach it to scroll, also when the form has nothing to focus. */}
      <section className={classes.preview} aria-label="The form" tabIndex={0}>
        {/* Other values begin afresh, or the last person's defaults would stay as answers. */}
        {whole ? (
          <Trial key={JSON.stringify([run, props.variables])} definition={whole} {...props} />
        ) : (
          <Loading />
        )}
      </section>
    </>
  );
}

/** A preview without an editor beside it. */
export function PreviewCard(props: PreviewProps): ReactNode {
  return (
    <Paper
      component="section"
      aria-label="Preview"
      className={classes.pane}
      h="max(24rem, 100dvh - 17rem)"
    >
      <Preview {...props} />
    </Paper>
  );
}
