import type { ChoiceCountFieldsFragment } from "@formgate/client";
import { Text } from "@mantine/core";
import type { ReactNode } from "react";

/** A label, with what earlier respondents saw in its place. */
export interface Labelled {
  label: string;
  earlier: string[];
}

/** Takes one choice, or the same choice in each row of a matrix. */
export function labelled(...alike: ChoiceCountFieldsFragment[]): Labelled {
  const counts = new Map<string, number>();
  for (const { label, versions, count } of alike.flatMap(({ earlierLabels }) => earlierLabels)) {
    const within = ` in version${versions.length > 1 ? "s" : ""} ${versions.join(", ")}`;
    const where = `“${label}”${versions.length > 0 ? within : ""}`;
    counts.set(where, (counts.get(where) ?? 0) + count);
  }
  return {
    label: alike[0]?.label ?? "",
    earlier: [...counts].map(([where, count]) => `${count.toLocaleString()} picked it as ${where}`),
  };
}

export function earlierTitles(titles: string[]): string[] {
  return titles.map((title) => `Earlier asked as “${title}”`);
}

export function Earlier({ earlier }: Pick<Labelled, "earlier">): ReactNode {
  return earlier.map((text) => (
    <Text key={text} size="xs" c="dimmed">
      {text}
    </Text>
  ));
}
