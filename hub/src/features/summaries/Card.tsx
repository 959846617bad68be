import { Paper, Stack, Text, Title } from "@mantine/core";
import { useId, type ReactNode } from "react";

export function Card({
  title,
  note,
  children,
}: {
  title: string;
  note?: string;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <Paper
      component="section"
      aria-labelledby={id}
      p="md"
      miw={0}
      style={{ overflowWrap: "anywhere", breakInside: "avoid" }}
    >
      <Stack gap="sm">
        <div>
          <Title order={3} id={id}>
            {title}
          </Title>
          {note && (
            <Text size="sm" c="dimmed">
              {note}
            </Text>
          )}
        </div>
        {children}
      </Stack>
    </Paper>
  );
}

export function Figure({
  label,
  value,
  isLarge,
}: {
  label: string;
  value: string;
  isLarge?: boolean;
}): ReactNode {
  return (
    <div role="group" aria-label={label}>
      <Text size={isLarge ? "sm" : "xs"} c="dimmed">
        {label}
      </Text>
      <Text fw={600} fz={isLarge ? "1.6rem" : "md"}>
        {value}
      </Text>
    </div>
  );
}
