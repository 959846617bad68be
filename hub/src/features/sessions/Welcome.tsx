import { Paper, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Wordmark } from "../../ui/Wordmark";

/** The frame of the screens that come before a session. */
export function Welcome({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Stack component="main" align="center" gap="xl" px="md" pt="10vh" pb="xl">
      <title>{`${title} · Formgate`}</title>
      <Wordmark />
      <Paper p="xl" w="100%" maw={420} style={{ overflowWrap: "anywhere" }}>
        <Title mb="md">{title}</Title>
        {children}
      </Paper>
    </Stack>
  );
}
