import { Group, Radio, Text, ThemeIcon } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export interface Starter {
  key: string;
  name: string;
  description: string | null;
  icon: LucideIcon;
}

export function StarterCard({
  starter,
  isChosen,
}: {
  starter: Starter;
  isChosen: boolean;
}): ReactNode {
  return (
    <Radio.Card
      value={starter.key}
      p="sm"
      bg={isChosen ? "pine.0" : "var(--fg-surface)"}
      display="flex"
      style={{ borderColor: isChosen ? "var(--fg-accent)" : undefined, overflowWrap: "anywhere" }}
    >
      <Group gap="sm" align="flex-start" wrap="nowrap">
        <ThemeIcon variant={isChosen ? "filled" : "light"} size="lg">
          <starter.icon size={18} />
        </ThemeIcon>
        <div>
          <Text fw={600} size="sm">
            {starter.name}
          </Text>
          <Text size="xs" c="dimmed" lineClamp={3}>
            {starter.description}
          </Text>
        </div>
      </Group>
    </Radio.Card>
  );
}
