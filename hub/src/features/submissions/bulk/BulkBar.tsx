import { Button, CloseButton, Group, Loader, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { ErrorAlert } from "../../../ui/ErrorAlert";
import type { Ticks } from "./useTicks";

interface Props {
  ticks: Ticks;
  /** How many match the filters. */
  total: number;
  /** What can be done with them. */
  children: ReactNode;
}

/** Floats over the foot of the list, so that ticking moves no row. */
export function BulkBar({ ticks, total, children }: Props): ReactNode {
  const { rows, tickAll } = ticks;
  if (rows.size === 0) return null;
  return (
    <Paper
      role="region"
      aria-label="Selected responses"
      className="screen-only"
      pos="sticky"
      bottom={16}
      p="xs"
      pl="md"
      mr="auto"
      shadow="lg"
      bd="1px solid var(--fg-accent)"
      style={{ zIndex: 3 }}
    >
      <Stack gap="xs">
        <Group gap="xs">
          <CloseButton aria-label="Clear the selection" ml={-6} onClick={ticks.clear} />
          <Text size="sm" fw={600} role="status">
            {rows.size.toLocaleString()} selected
          </Text>
          {tickAll.isPending ? (
            <Loader size="xs" aria-label="Selecting" />
          ) : (
            <>
              {rows.size < total && (
                <Button variant="subtle" size="compact-sm" onClick={tickAll.run}>
                  Select all {total.toLocaleString()}
                </Button>
              )}
              <Group gap="xs">{children}</Group>
            </>
          )}
        </Group>
        <ErrorAlert error={tickAll.error} />
      </Stack>
    </Paper>
  );
}
