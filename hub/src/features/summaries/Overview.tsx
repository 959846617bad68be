import type { SummaryQuery } from "@formgate/client";
import { Loader, Paper, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Card } from "../../ui/Card";
import { Figure } from "../../ui/Figure";
import { formatDuration, formatShare } from "../../ui/format";
import { Bars, shareBar } from "./Bars";
import { Timeline } from "./charts";

export function Overview({
  summary,
  timeZone,
  isUpdating,
}: {
  summary: SummaryQuery["summary"];
  timeZone: string;
  isUpdating: boolean;
}): ReactNode {
  const { startedCount, completedCount, duration, days, dropOff } = summary;
  return (
    <>
      <Paper p="md" pos="relative">
        {isUpdating && (
          <Loader size="xs" pos="absolute" top={12} right={12} role="img" aria-label="Updating" />
        )}
        <SimpleGrid cols={{ base: 2, sm: 5 }}>
          <Figure isLarge label="Started" value={startedCount.toLocaleString()} />
          <Figure isLarge label="Completed" value={completedCount.toLocaleString()} />
          <Figure
            isLarge
            label="Completion rate"
            value={formatShare(completedCount, startedCount)}
          />
          <Figure
            isLarge
            label="Median duration"
            value={duration ? formatDuration(duration.median) : "–"}
          />
          <Figure
            isLarge
            label="Mean duration"
            value={duration ? formatDuration(duration.mean) : "–"}
          />
        </SimpleGrid>
      </Paper>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Card title="Responses over time" note={`Time zone: ${timeZone}`}>
          {days.length > 0 ? (
            <Timeline days={days} />
          ) : (
            <Text size="sm">None has been started.</Text>
          )}
        </Card>
        <Card
          title="Drop-off by page"
          note="Where unfinished responses stopped, out of all that started"
        >
          {dropOff.some(({ count }) => count > 0) ? (
            <Bars
              bars={dropOff.map(({ title, page, count }) =>
                shareBar(title ?? page ?? "Page unknown", count, startedCount),
              )}
            />
          ) : (
            <Text size="sm">None of these responses stopped halfway.</Text>
          )}
        </Card>
      </SimpleGrid>
    </>
  );
}
