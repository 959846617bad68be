import { Box, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";

/** Named values in two columns. An empty one is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <Box
      component="dl"
      m={0}
      display="grid"
      style={{ gridTemplateColumns: "6.5rem minmax(0, 1fr)", gap: "0.5rem" }}
    >
      {Object.entries(facts)
        .filter(([, value]) => Boolean(value))
        .map(([name, value]) => (
          <Fragment key={name}>
            <Text component="dt" size="sm" c="dimmed">
              {name}
            </Text>
            <Text component="dd" size="sm" style={{ overflowWrap: "anywhere" }}>
              {value}
            </Text>
          </Fragment>
        ))}
    </Box>
  );
}
