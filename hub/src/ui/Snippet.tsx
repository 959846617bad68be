import { Button, Group, Stack, Text } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Verbatim } from "./Verbatim";

/** Code for the user to paste somewhere else. */
export function Snippet({ children }: { children: string }): ReactNode {
  const clipboard = useClipboard();
  // Below many lines, the button would be out of sight.
  const flexDirection = children.includes("\n") ? "column-reverse" : "column";
  return (
    <Stack gap="xs" style={{ flexDirection }}>
      <Verbatim>{children}</Verbatim>
      <Group gap="xs">
        <Button variant="default" size="xs" onClick={() => clipboard.copy(children)}>
          {clipboard.copied ? "Copied" : "Copy code"}
        </Button>
        {/* Browsers keep the clipboard from pages on plain http. */}
        {clipboard.error && (
          <Text size="sm" c="var(--fg-danger)">
            Select the code and copy it from here.
          </Text>
        )}
      </Group>
    </Stack>
  );
}
