import { Code } from "@mantine/core";
import type { ReactNode } from "react";

/** Text that a machine wrote. It wraps, and scrolls when it is long. */
export function Verbatim({ children }: { children: string }): ReactNode {
  return (
    <Code
      block
      tabIndex={0}
      mah={360}
      c="var(--fg-ink)"
      style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}
    >
      {children}
    </Code>
  );
}
