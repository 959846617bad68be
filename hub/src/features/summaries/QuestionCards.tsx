import type { QuestionSummaryFieldsFragment, SummaryQuery } from "@formgate/client";
import { Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useScrollIntoView } from "@mantine/hooks";
import { memo, useState, type ReactNode } from "react";
import { Card } from "../../ui/Card";
import { Pager } from "../../ui/Pager";
import { SearchInput } from "../../ui/SearchInput";
import { Shortened } from "../../ui/Shortened";
import { isNamedLike, titleWithin } from "../filters/questions";
import { Earlier, earlierTitles, labelled } from "./labels";
import { ShareTable } from "./ShareTable";
import { Tally } from "./Tally";

// Drawing the charts of hundreds of questions at once would freeze the page.
const PAGE_SIZE = 20;

export const QuestionCards = memo(function QuestionCards({
  summary,
}: {
  summary: SummaryQuery["summary"];
}): ReactNode {
  const [search, setSearch] = useState("");
  const [wanted, setPage] = useState(1);
  const { targetRef, scrollIntoView } = useScrollIntoView<HTMLDivElement>({
    duration: 0,
    offset: 16,
  });
  const found = summary.questions.filter((question) =>
    [question, ...question.parts].some((one) => isNamedLike(one, search)),
  );
  const pages = Math.ceil(found.length / PAGE_SIZE);
  const page = Math.min(wanted, Math.max(pages, 1));

  return (
    <>
      <Group ref={targetRef} mt="sm">
        <Title order={2} flex={1}>
          Questions
        </Title>
        <Group w={{ base: "100%", xs: 280 }}>
          <SearchInput
            label="Find a question"
            value={search}
            onChange={(text) => {
              setSearch(text);
              setPage(1);
            }}
          />
        </Group>
      </Group>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        {found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((question) => (
          <Card
            key={question.name}
            title={question.title}
            note={`${question.answeredCount.toLocaleString()} of ${summary.includedCount.toLocaleString()} answered`}
          >
            <Earlier earlier={earlierTitles(question.earlierTitles)} />
            <Tally question={question} />
            <Parts
              title={question.title}
              parts={question.parts.filter(({ kind }) => kind !== "GROUP")}
            />
          </Card>
        ))}
      </SimpleGrid>
      <Pager
        noun="question"
        list={{ totalCount: found.length, pageInfo: { size: PAGE_SIZE, number: page } }}
        onChange={(chosen) => {
          setPage(Number(chosen));
          scrollIntoView();
        }}
      />
    </>
  );
});

function Parts({
  title,
  parts,
}: {
  title: string;
  parts: QuestionSummaryFieldsFragment[];
}): ReactNode {
  const labelsOf = ({ choices }: QuestionSummaryFieldsFragment): string[] =>
    choices.map(({ label }) => label);
  const first = parts.find(({ kind }) => kind === "CHOICE" || kind === "CHOICES");
  const scale = first ? labelsOf(first) : [];
  // The rows of a matrix share their choices, and compare best in one table.
  const alike = parts.filter(
    (part) => part.kind === first?.kind && JSON.stringify(labelsOf(part)) === JSON.stringify(scale),
  );
  const rows = new Set(alike.length > 1 && scale.length > 0 ? alike : []);
  const others = parts.filter((part) => !rows.has(part) && part.answeredCount > 0);

  return (
    <>
      {rows.size > 0 && (
        <ShareTable
          label={title}
          columns={scale.map((_, index) =>
            labelled(...[...rows].flatMap(({ choices }) => choices[index] ?? [])),
          )}
          rows={[...rows].map((part) => ({
            label: titleWithin(title, part.title),
            earlier: earlierTitles(part.earlierTitles),
            total: part.answerCount,
            counts: part.choices.map(({ count }) => count),
          }))}
        />
      )}
      <Shortened items={others}>
        {(shown) =>
          shown.map((part) => (
            <Stack key={part.name} gap="xs">
              <Text size="sm" fw={600}>
                {titleWithin(title, part.title)}{" "}
                <Text span inherit fw={400} c="dimmed">
                  · {part.answeredCount.toLocaleString()} answered
                </Text>
              </Text>
              <Earlier earlier={earlierTitles(part.earlierTitles)} />
              <Tally question={part} />
            </Stack>
          ))
        }
      </Shortened>
    </>
  );
}
