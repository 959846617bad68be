import { SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { AnswerValue } from "./AnswerValue";
import type { Difference } from "./reading";

export function Differences({ differences }: { differences: Difference[] }): ReactNode {
  return (
    <Stack gap="xs" style={{ overflowWrap: "anywhere" }}>
      {differences.map(({ name, title, before, after }) => (
        <div key={name} role="group" aria-label={title}>
          <Text size="sm" fw={600}>
            {title}
          </Text>
          <SimpleGrid cols={2} spacing={4} mt={2}>
            <Side label="Before" value={before} background="gray.1" />
            <Side label="After" value={after} background="pine.0" />
          </SimpleGrid>
        </div>
      ))}
    </Stack>
  );
}

function Side(props: { label: string; value: unknown; background: string }): ReactNode {
  return (
    <Stack gap={0} px="xs" py={6} bg={props.background} bdrs="sm">
      <Text size="xs" c="dimmed">
        {props.label}
      </Text>
      <AnswerValue value={props.value} />
    </Stack>
  );
}
