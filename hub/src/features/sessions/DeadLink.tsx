import { FormgateError } from "@formgate/client";
import { Button, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { Welcome } from "./Welcome";

export function isDeadLink(error: unknown): boolean {
  return error instanceof FormgateError && error.userErrors[0]?.path[0] === "token";
}

interface Props {
  /** How to get another. */
  advice: string;
  to: string;
  label: string;
}

export function DeadLink({ advice, to, label }: Props): ReactNode {
  return (
    <Welcome title="This link no longer works">
      <Stack>
        <Text>
          It has been used, has expired, or was cut short or replaced by a newer one. {advice}
        </Text>
        <Button component={Link} to={to} variant="light">
          {label}
        </Button>
      </Stack>
    </Welcome>
  );
}
