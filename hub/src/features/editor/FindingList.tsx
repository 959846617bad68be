import { Text, UnstyledButton } from "@mantine/core";
import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { countFindings } from "../forms/findings";
import { describePosition, type Span } from "./definitionText";
import classes from "./editor.module.css";
import type { Findings } from "./useFindings";

// All are marked in the text. A longer list would only slow the typing down.
const MOST_LISTED = 100;

export function FindingList({
  findings: { text, found },
  onPick,
}: {
  findings: Findings;
  onPick: (span: Span) => void;
}): ReactNode {
  return (
    <section aria-label="Findings" className={classes.findings}>
      <Text size="sm" c="dimmed" px="sm" py={6} aria-live="polite">
        {found ? countFindings(found) || "No problems found" : "The form could not be checked"}
      </Text>
      <ul>
        {found?.slice(0, MOST_LISTED).map((finding, index) => (
          <li key={index}>
            <UnstyledButton onClick={() => onPick(finding)}>
              {finding.severity === "ERROR" ? (
                <CircleAlert size={15} color="var(--fg-danger)" aria-label="Error" />
              ) : (
                <TriangleAlert size={15} color="var(--fg-caution)" aria-label="Warning" />
              )}
              <span>
                {finding.message}{" "}
                <Text span inherit c="gray.7">
                  {describePosition(text, finding.from)}
                </Text>
              </span>
            </UnstyledButton>
          </li>
        ))}
      </ul>
    </section>
  );
}
