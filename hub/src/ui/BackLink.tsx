import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

export function BackLink({ to, children }: { to: string; children: string }): ReactNode {
  return (
    <Anchor component={Link} to={to} size="sm" c="dimmed" className="screen-only">
      ← {children}
    </Anchor>
  );
}
