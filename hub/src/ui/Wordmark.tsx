import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import logo from "../style/logo.svg";

export function Wordmark(): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap">
      <img src={logo} alt="" width={28} height={28} />
      <Text span ff="heading" fw={600} size="xl" c="var(--fg-ink)">
        Formgate
      </Text>
    </Group>
  );
}
