import { SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";
import type { JsonObject } from "../../../survey/json";
import { Facts } from "../../../ui/Facts";
import { formatDuration, formatTime } from "../../../ui/format";
import { summarize } from "../answers";
import { hasEnded } from "../statuses";
import type { FullResponse } from "./response";

export function ResponseFacts({ response }: { response: FullResponse }): ReactNode {
  const { createdAt, startedAt, completedAt, modifiedAt } = response;
  const seconds =
    startedAt && completedAt ? (Date.parse(completedAt) - Date.parse(startedAt)) / 1000 : 0;
  const metadata = Object.entries(response.metadata as JsonObject).map(([key, value]) => (
    <div key={key}>
      {key}: {summarize(value)}
    </div>
  ));
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs" style={{ alignItems: "start" }}>
      <Facts
        facts={{
          Opened: formatTime(createdAt),
          Started: startedAt && formatTime(startedAt),
          Completed: completedAt && formatTime(completedAt),
          "Time taken": seconds >= 1 && formatDuration(seconds),
          "Last change": formatTime(modifiedAt),
        }}
      />
      <Facts
        facts={{
          Submitter: response.submitter,
          Version: response.version.number,
          "Last page": !hasEnded(response.phase) && response.currentPage,
          ID: response.id,
          Metadata: metadata.length > 0 && metadata,
        }}
      />
    </SimpleGrid>
  );
}
