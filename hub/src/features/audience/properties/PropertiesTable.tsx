import { Anchor, Badge, Code, Group, Progress, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { ListTable, type Column } from "../../../ui/ListTable";
import { MATCH_KEYS } from "../matchKeys";
import type { Audience, Property } from "../overview";
import { audiencePath } from "../paths";
import { TYPE_LABELS } from "./types";

interface Props {
  audience: Audience;
  actions: (property: Property) => ReactNode;
}

export function PropertiesTable({ audience, actions }: Props): ReactNode {
  const coverage = (title: string, kind: "real" | "test"): Column<Property> => {
    const total = audience[`${kind}Count`];
    const cell = (property: Property): ReactNode => (
      <Coverage
        total={total}
        filled={kind === "real" ? property.filledRealCount : property.filledTestCount}
        kind={kind}
        to={audiencePath(audience.formId, { kind, missing: property.variableName })}
      />
    );
    return {
      title,
      width: "23%",
      cell: total > 0 ? cell : () => "–",
      narrow: total > 0 ? cell : () => null,
    };
  };
  return (
    <ListTable
      title="Property"
      rows={audience.properties}
      name={({ id, label, isShared }) => (
        <Group gap="0 0.5rem">
          {label}
          {id === audience.keyPropertyId && <Badge>Match key</Badge>}
          {isShared && <Badge color="yellow">Shared</Badge>}
        </Group>
      )}
      detail={({ id, type, choices, allowsOther }) => (
        <Text inherit lineClamp={2}>
          {TYPE_LABELS[type]}
          {id === audience.keyPropertyId &&
            `: always the ${MATCH_KEYS[audience.matchKey].noun} that identifies the person`}
          {allowsOther && ", or another value"}
          {choices.length > 0 && `: ${choices.join(", ")}`}
        </Text>
      )}
      columns={[
        {
          title: "In the form",
          width: "18%",
          cell: ({ variableName }) => (
            <Code
              bg="gray.1"
              c="var(--fg-ink)"
              style={{ userSelect: "all" }}
            >{`{${variableName}}`}</Code>
          ),
        },
        coverage("Real people who have it", "real"),
        coverage("Test people who have it", "test"),
      ]}
      actions={actions}
    />
  );
}

function Coverage(props: { filled: number; total: number; kind: string; to: string }): ReactNode {
  const { filled, total, kind, to } = props;
  return (
    <>
      <Text size="sm">
        {filled.toLocaleString()} of {total.toLocaleString()}
        <Text span inherit hiddenFrom="md">
          {" "}
          {kind}
        </Text>
        {filled < total && (
          <>
            {" · "}
            <Anchor component={Link} to={to} inherit underline="always">
              {(total - filled).toLocaleString()} without
            </Anchor>
          </>
        )}
      </Text>
      <Progress
        aria-hidden
        visibleFrom="md"
        value={(filled / total) * 100}
        size="sm"
        mt={4}
        color="pine.5"
        bg="gray.2"
      />
    </>
  );
}
