import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  text?: string;
  /** Buttons, beside the title. */
  tools?: ReactNode;
  children: ReactNode;
}

/** A titled part of a screen. */
export function Section({ title, text, tools, children }: Props): ReactNode {
  return (
    <Stack component="section" aria-label={title} gap="sm">
      <Group justify="space-between" gap="xs">
        <div style={{ flex: text ? "1 1 14rem" : "1 1 auto" }}>
          <Title order={2}>{title}</Title>
          {text && (
            <Text size="sm" c="dimmed" style={{ overflowWrap: "anywhere" }}>
              {text}
            </Text>
          )}
        </div>
        {tools}
      </Group>
      {children}
    </Stack>
  );
}

export function Panel(props: Props): ReactNode {
  return (
    <Paper p="lg">
      <Section {...props} />
    </Paper>
  );
}

/** Stands in for a short list that is empty. */
export function NoRows({ children }: { children: string }): ReactNode {
  return (
    <Paper p="md">
      <Text size="sm" c="dimmed">
        {children}
      </Text>
    </Paper>
  );
}
