import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { DateFilterInput, type DateFilterInputProps } from "./DateFilterInput";

/** One end of a range of days, in a row of filters. */
export function DayInput({
  end,
  ...props
}: DateFilterInputProps & { end: "from" | "to" }): ReactNode {
  return (
    <DateFilterInput
      leftSection={
        <Text size="xs" c="dimmed">
          {end === "from" ? "From" : "To"}
        </Text>
      }
      leftSectionWidth={end === "from" ? 44 : 30}
      {...props}
    />
  );
}
