import type { SubmissionFilter, SubmissionPhase } from "@formgate/client";
import { Group, NativeSelect, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { SearchInput } from "../../ui/SearchInput";

export const UNFILTERED = { search: "", show: "answered", from: "", to: "" };
type View = typeof UNFILTERED;

const CHOICES: { value: string; label: string; phases?: SubmissionPhase[]; isFlagged?: boolean }[] =
  [
    {
      value: "answered",
      label: "With answers",
      phases: ["ACTIVE", "COMPLETED", "CLOSED", "LAPSED"],
    },
    { value: "completed", label: "Completed", phases: ["COMPLETED"] },
    { value: "flagged", label: "Flagged", isFlagged: true },
    {
      value: "unflagged",
      label: "Completed, not flagged",
      phases: ["COMPLETED"],
      isFlagged: false,
    },
    { value: "active", label: "In progress", phases: ["ACTIVE"] },
    { value: "opened", label: "Only opened", phases: ["PENDING"] },
    { value: "all", label: "Everything" },
  ];

export interface Selection {
  search: string | null;
  filter: SubmissionFilter;
}

/** The list and the export both take this, so that they hold the same rows. */
export function selectionOf({ search, show, from, to }: View): Selection {
  const { phases, isFlagged } = CHOICES.find(({ value }) => value === show) ?? {};
  return {
    search: search || null,
    filter: { phases, isFlagged, created: { from: from || null, to: to || null } },
  };
}

export function isFiltered({ search, show, from, to }: View): boolean {
  return Boolean(search || from || to) || show !== UNFILTERED.show;
}

export function Filters({
  view,
  onChange,
}: {
  view: View;
  onChange: (changes: Partial<View>) => void;
}): ReactNode {
  const day = (end: "from" | "to", label: string): ReactNode => (
    <TextInput
      type="date"
      aria-label={`Opened ${end} (UTC)`}
      title="The day on which the response was opened, in UTC"
      leftSection={
        <Text size="xs" c="dimmed">
          {label}
        </Text>
      }
      leftSectionWidth={end === "from" ? 44 : 30}
      max="9999-12-31"
      flex={{ base: "1 1 10rem", sm: "none" }}
      value={view[end]}
      onChange={(event) => onChange({ [end]: event.currentTarget.value })}
    />
  );
  return (
    <Group gap="xs">
      <SearchInput
        label="Search answers"
        value={view.search}
        onChange={(search) => onChange({ search })}
      />
      <NativeSelect
        aria-label="Show"
        data={CHOICES.map(({ value, label }) => ({ value, label }))}
        value={view.show}
        onChange={(event) => onChange({ show: event.currentTarget.value })}
      />
      {day("from", "From")}
      {day("to", "To")}
    </Group>
  );
}
