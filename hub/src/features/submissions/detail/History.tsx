import {
  SubmissionHistoryDocument,
  type HistoryEntryFieldsFragment as Entry,
  type ReviewStatus,
} from "@formgate/client";
import { Stack, Text } from "@mantine/core";
import { useMemo, useState, type ReactNode } from "react";
import type { SurveyModel } from "survey-core";
import { useLoad } from "../../../app/api";
import type { JsonObject } from "../../../survey/json";
import { formatExactTime } from "../../../ui/format";
import { Loaded } from "../../../ui/Loaded";
import { pageInput, Pager } from "../../../ui/Pager";
import { NoRows } from "../../../ui/Section";
import { REVIEWS, type Statuses } from "../statuses";
import { CHANGE_REPLIES } from "../useChanges";
import { Differences } from "./Differences";
import { readDifferences, type Difference } from "./reading";
import type { FullResponse } from "./response";
import { useReader } from "./useReader";

interface Props {
  response: FullResponse;
  statuses: Statuses;
}

export function History(props: Props): ReactNode {
  const [page, setPage] = useState("1");
  const variables = { id: props.response.id, page: pageInput(page) };
  return (
    <Loaded load={useLoad(SubmissionHistoryDocument, variables, CHANGE_REPLIES)}>
      {({ submission }) =>
        submission?.history.totalCount ? (
          <>
            <Entries entries={submission.history.items} {...props} />
            <Pager list={submission.history} noun="change" onChange={setPage} />
          </>
        ) : (
          <NoRows>
            Nothing has changed, other than by answering. Edits and changes of status show here.
          </NoRows>
        )
      }
    </Loaded>
  );
}

function Entries({ entries, response, statuses }: Props & { entries: Entry[] }): ReactNode {
  const reader = useReader(response, entries);
  const differences = useMemo(
    () => entries.map((entry) => differencesIn(entry, reader)),
    [entries, reader],
  );
  return (
    <Stack component="ol" gap="lg" m={0} p={0} aria-label="History" style={{ listStyle: "none" }}>
      {entries.map((entry, index) => (
        <Stack component="li" key={`${entry.revision} ${entry.kind}`} gap={6}>
          <div style={{ overflowWrap: "anywhere" }}>
            <Text>
              <Text span fw={600}>
                {editorOf(entry)}
              </Text>{" "}
              {deedOf(entry, statuses)}
            </Text>
            <Text size="xs" c="dimmed">
              {formatExactTime(entry.occurredAt)}
            </Text>
          </div>
          <Differences differences={differences[index] ?? []} />
        </Stack>
      ))}
    </Stack>
  );
}

function editorOf({ editorKind, editorName }: Entry): string {
  if (editorKind === "RESPONDENT") return "The respondent";
  if (editorKind === "MEMBER") return editorName ?? "A former member";
  return editorName ? `Someone with the link “${editorName}”` : "Someone with a link";
}

function deedOf({ kind, before, after }: Entry, { labelOf }: Statuses): string {
  switch (kind) {
    case "CREATED":
      return "entered the response";
    case "ANSWERS":
      return "changed the answers";
    case "SET_ASIDE_ANSWERS":
      return "changed what is set aside";
    case "METADATA":
      return "changed the metadata";
    case "COLLECTION_STATUS":
      return `changed the status from ${labelOf(before as string)} to ${labelOf(after as string)}`;
    case "REVIEW_STATUS":
      return `changed the review from ${REVIEWS[before as ReviewStatus].label} to ${REVIEWS[after as ReviewStatus].label}`;
    case "IS_TEST":
      return after ? "marked it as a test" : "marked it as real";
    case "SUBMITTER":
      return "corrected whose response it is";
    case "DELETED":
      return "moved it to the trash";
    case "RESTORED":
      return "restored it";
  }
}

function differencesIn(entry: Entry, reader: SurveyModel): Difference[] {
  const [before, after] = [entry.before, entry.after] as [JsonObject, JsonObject];
  if (entry.kind === "ANSWERS" || entry.kind === "SET_ASIDE_ANSWERS")
    return readDifferences(reader, before, after);
  if (entry.kind !== "METADATA") return [];
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])].map((name) => ({
    name,
    title: name,
    before: old.get(name),
    after: now.get(name),
  }));
}
