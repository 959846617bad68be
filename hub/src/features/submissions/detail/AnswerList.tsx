import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { AnswerValue } from "./AnswerValue";
import type { Answer } from "./reading";

export function AnswerList({ answers }: { answers: Answer[] }): ReactNode {
  return (
    <Stack component="dl" m={0}>
      {answers.map(({ name, title, value }) => (
        <div key={name} style={{ breakInside: "avoid" }}>
          <Text component="dt" size="sm" fw={600}>
            {title}
          </Text>
          <Text component="dd">
            <AnswerValue value={value} />
          </Text>
        </div>
      ))}
    </Stack>
  );
}
