import type { SubmissionFieldsFragment, SubmissionSort } from "@formgate/client";
import { Anchor, Group, Paper, Table, Text, UnstyledButton } from "@mantine/core";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { formatTime } from "../../ui/format";
import rows from "../../ui/rows.module.css";
import type { Question } from "../filters/questions";
import { cellText } from "./cells";
import { StatusBadges } from "./StatusBadges";

const WIDTH = { opened: 180, status: 124, testBadge: 52, answer: 170 };

interface Sorting {
  sort: SubmissionSort;
  onSort: (sort: SubmissionSort) => void;
}

interface Props extends Sorting {
  columns: Question[];
  submissions: SubmissionFieldsFragment[];
}

export function SubmissionsTable({ columns, submissions, ...sorting }: Props): ReactNode {
  const [params] = useSearchParams();
  const linkTo = (id: string): string =>
    `?${new URLSearchParams({ ...Object.fromEntries(params), response: id })}`;
  const statusWidth =
    WIDTH.status + (submissions.some(({ isTest }) => isTest) ? WIDTH.testBadge : 0);

  return (
    <Paper style={{ overflowX: "auto" }} role="region" aria-label="Responses" tabIndex={0}>
      <Table miw={WIDTH.opened + statusWidth + WIDTH.answer * columns.length}>
        <Table.Thead>
          <Table.Tr>
            <SortingHeader
              title="Opened"
              width={WIDTH.opened}
              own={{ by: "CREATED_AT", question: null }}
              {...sorting}
            />
            <Table.Th w={statusWidth}>Status</Table.Th>
            {columns.map(({ name, title, kind }) =>
              kind === "GROUP" || kind === "FILE" ? (
                <Table.Th key={name} title={title}>
                  <Text inherit lineClamp={2}>
                    {title}
                  </Text>
                </Table.Th>
              ) : (
                <SortingHeader
                  key={name}
                  title={title}
                  own={{ by: "ANSWER", question: name }}
                  {...sorting}
                />
              ),
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {submissions.map((submission) => {
            const cells = columns.map((question) => cellText(question, submission.answers));
            return (
              <Table.Tr key={submission.id} className={rows.row}>
                <Table.Td>
                  <Anchor
                    component={Link}
                    to={linkTo(submission.id)}
                    className={rows.link}
                    inherit
                    c="inherit"
                  >
                    {formatTime(submission.createdAt)}
                  </Anchor>
                  <Text size="sm" c="dimmed" truncate hiddenFrom="xs">
                    {cells.filter(Boolean).join(" · ")}
                  </Text>
                </Table.Td>
                <Table.Td>
                  <StatusBadges submission={submission} />
                </Table.Td>
                {cells.map((cell, column) => (
                  <Table.Td key={column}>
                    <Text inherit truncate>
                      {cell}
                    </Text>
                  </Table.Td>
                ))}
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}

function SortingHeader({
  title,
  width,
  own,
  sort,
  onSort,
}: Sorting & { title: string; width?: number; own: SubmissionSort }): ReactNode {
  const isSorted = sort.by === own.by && sort.question === own.question;
  const isAscending = isSorted && sort.direction === "ASC";
  const Arrow = isAscending ? ArrowUp : ArrowDown;
  return (
    <Table.Th
      w={width}
      title={title}
      aria-sort={isSorted ? (isAscending ? "ascending" : "descending") : undefined}
    >
      <UnstyledButton
        w="100%"
        fz="inherit"
        c={isSorted ? "var(--fg-ink)" : undefined}
        onClick={() => onSort({ ...own, direction: isAscending ? "DESC" : "ASC" })}
      >
        <Group component="span" gap={4} wrap="nowrap">
          <Text span inherit lineClamp={2}>
            {title}
          </Text>
          {isSorted && <Arrow size={14} style={{ flex: "none" }} />}
        </Group>
      </UnstyledButton>
    </Table.Th>
  );
}
