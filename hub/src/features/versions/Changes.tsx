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

type Change = PublishPreviewQuery["publishPreview"]["questions"][number];

const KINDS: Record<QuestionChangeKind, { label: string; color: string; affectsAnswers?: true }> = {
  REMOVED: { label: "Removed", color: "red", affectsAnswers: true },
  RETYPED: { label: "New type", color: "red", affectsAnswers: true },
  CHOICES_REMOVED: { label: "Choices removed", color: "red", affectsAnswers: true },
  ADDED: { label: "Added", color: "pine" },
  EDITED: { label: "Edited", color: "gray" },
};

const PROPERTIES: Partial<Record<string, string>> = {
  pages: "pages, texts or their order",
  questionTypes: "question types",
};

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
              Changed in the form itself:{" "}
              {properties.map((name) => PROPERTIES[name] ?? name).join("; ")}.
            </Text>
          )}
          {questions.some(({ kind }) => KINDS[kind].affectsAnswers) && (
            <Text size="sm" c="dimmed">
              Responses keep the answers that they have. A renamed question counts as removed and
              added.
            </Text>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

function ChangeRow({ kind, name, title, details, responseCount }: Change): ReactNode {
  const { label, color, affectsAnswers } = KINDS[kind];
  const detail = details.join(kind === "RETYPED" ? " → " : ", ");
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
          {[name !== title && name, detail].filter(Boolean).join(": ")}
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
