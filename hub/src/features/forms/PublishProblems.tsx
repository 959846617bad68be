import type { PublishProblemsQuery } from "@formgate/client";
import { Alert, List, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Load } from "../../app/api";
import { isJsonObject } from "../../survey/json";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { valueAt, type Path } from "../builder/definition/paths";
import { propertyLabel } from "../builder/fields/labels";
import { countFindings } from "./findings";

// The editor has the rest.
const MOST_SHOWN = 5;

/** What the linter finds in the saved draft, and the quotas that wouldn't fit it. */
export function PublishProblems({ load }: { load: Load<PublishProblemsQuery> }): ReactNode {
  const { data, error, reload } = load;
  if (!data?.form) return <ErrorAlert error={error} onRetry={reload} />;
  const { draft, findings, quotaProblems } = data.form;
  return (
    <>
      {quotaProblems.length > 0 && (
        <Alert color="red" title="Quotas that would not work">
          <Problems
            problems={quotaProblems.map(({ quotaName, message }) => [quotaName, message])}
          />
          You can change them under Settings.
        </Alert>
      )}
      {findings.length > 0 && (
        <Alert
          color={findings[0]?.severity === "ERROR" ? "red" : "yellow"}
          title={`The draft has ${countFindings(findings)}`}
        >
          <Problems
            problems={findings.map(({ path, message }) => [placeOf(draft, path), message])}
          />
          The editor shows each in its place. You can publish all the same.
        </Alert>
      )}
    </>
  );
}

function Problems({ problems }: { problems: [place: string, message: string][] }): ReactNode {
  return (
    <List
      size="sm"
      mb={6}
      spacing={4}
      listStyleType="none"
      p={0}
      style={{ overflowWrap: "anywhere" }}
    >
      {problems.slice(0, MOST_SHOWN).map(([place, message], index) => (
        <List.Item key={index}>
          <Text span inherit fw={600}>
            {place}:
          </Text>{" "}
          {message}
        </List.Item>
      ))}
      {problems.length > MOST_SHOWN && (
        <List.Item>And {problems.length - MOST_SHOWN} more.</List.Item>
      )}
    </List>
  );
}

/** The innermost question, panel or page on a path, and its setting that the path leads into. */
function placeOf(draft: unknown, path: Path): string {
  const depth = path.findLastIndex((_, index) => titleOf(valueAt(draft, path.slice(0, index + 1))));
  const owner = depth < 0 ? "The form" : titleOf(valueAt(draft, path.slice(0, depth + 1)));
  const setting = path[depth + 1];
  const isSetting = setting && !/^(pages|elements|questions)$/.test(setting);
  return isSetting ? `${owner}, “${propertyLabel(setting)}”` : owner;
}

function titleOf(element: unknown): string {
  if (!isJsonObject(element) || typeof element.name !== "string") return "";
  const { title, name } = element;
  const text = isJsonObject(title) ? (title.default ?? Object.values(title)[0]) : title;
  return typeof text === "string" && text ? text : name;
}
