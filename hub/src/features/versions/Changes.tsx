import {
  PublishPreviewDocument,
  type PublishPreviewQuery,
  type QuestionChangeKind,
} from "@formgate/client";
import { Badge, Group, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { formatCount } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { propertyLabel } from "../builder/fields/labels";

type Change = PublishPreviewQuery["publishPreview"]["questions"][number];

const KINDS: Record<QuestionChangeKind, { label: string; color: string; affectsAnswers?: true }> = {
  REMOVED: { label: "Removed", color: "red", affectsAnswers: true },
  RETYPED: { label: "New type", color: "red", affectsAnswers: true },
  CHOICES_REMOVED: { label: "Choices removed", color: "red", affectsAnswers: true },
  RELABELLED: { label: "Relabelled", color: "yellow", affectsAnswers: true },
  ADDED: { label: "Added", color: "pine" },
  EDITED: { label: "Edited", color: "gray" },
};

const PROPERTIES: Partial<Record<string, string>> = {
  pages: "pages, texts or their order",
  questionTypes: "question types",
  type: "the way it is asked",
};

const ANSWERS: Partial<Record<string, string>> = {
  choice: "single choice",
  choices: "multiple choice",
  group: "several parts",
  other: "another kind",
};

function settingInWords(name: string): string {
  return PROPERTIES[name] ?? `“${propertyLabel(name)}”`;
}

function detailOf({ kind, details }: Change): string {
  if (kind === "EDITED") return details.map(settingInWords).join(", ");
  if (kind === "RETYPED")
    return details.map((type) => type.replace(/\w+$/, (last) => ANSWERS[last] ?? last)).join(" → ");
  return details.join(kind === "RELABELLED" ? "; " : ", ");
}

/** How the saved draft differs from the active version. */
export function Changes({ formId }: { formId: string }): ReactNode {
  return (
    <Loaded load={useLoad(PublishPreviewDocument, { formId })}>
      {({ publishPreview: { hasChanges, questions, properties } }) => (
        <Stack
          component="section"
          aria-label="Changes"
          gap="xs"
          style={{ overflowWrap: "anywhere" }}
        >
          {!hasChanges && (
            <Text size="sm">
              The draft is the same as the published version, so no new one is made.
            </Text>
          )}
          {questions.length > 0 && (
            <Paper
              component="ul"
              m={0}
              px="sm"
              py={4}
              mah="40dvh"
              tabIndex={0}
              style={{ overflowY: "auto" }}
            >
              {questions.map((change) => (
                <ChangeRow key={`${change.kind} ${change.name}`} {...change} />
              ))}
            </Paper>
          )}
          {properties.length > 0 && (
            <Text size="sm">
              Changed in the form itself: {properties.map(settingInWords).join("; ")}.
            </Text>
          )}
          {questions.some(({ kind }) => KINDS[kind].affectsAnswers) && (
            <Text size="sm" c="dimmed">
              Responses keep their answers, and the labels that they saw. A renamed question counts
              as removed and added.
            </Text>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

function ChangeRow(change: Change): ReactNode {
  const { kind, title, responseCount } = change;
  const { label, color, affectsAnswers } = KINDS[kind];
  return (
    <Group component="li" gap="2px 12px" py={6} align="baseline">
      <div style={{ width: 124 }}>
        <Badge color={color}>{label}</Badge>
      </div>
      <div style={{ flex: "1 1 12rem" }}>
        <Text size="sm" fw={600}>
          {title}
        </Text>
        <Text size="sm" c="dimmed">
          {detailOf(change)}
        </Text>
      </div>
      {affectsAnswers && responseCount !== null && (
        <Text size="sm" c={responseCount > 0 ? "var(--fg-danger)" : "dimmed"}>
          Affects {formatCount(responseCount, "response")}
        </Text>
      )}
    </Group>
  );
}
