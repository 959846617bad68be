import { Button, Group, TextInput } from "@mantine/core";
import { useRef, type ReactNode } from "react";
import { useClipboard } from "@mantine/hooks";

export function CopyField({ label, value }: { label: string; value: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const clipboard = useClipboard();
  const copy = (): void => {
    input.current?.select();
    clipboard.copy(value);
  };
  return (
    <Group gap="xs" wrap="nowrap" align="flex-start" w="100%" maw={520}>
      {/* Browsers keep the clipboard from pages on plain http. */}
      <TextInput
        ref={input}
        aria-label={label}
        readOnly
        value={value}
        flex={1}
        error={clipboard.error && "It is selected: copy it from here."}
      />
      <Button variant="default" onClick={copy}>
        {clipboard.copied ? "Copied" : "Copy"}
      </Button>
    </Group>
  );
}
