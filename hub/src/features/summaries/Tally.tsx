import type {
  DistributionFieldsFragment,
  NetPromoterScore,
  QuestionSummaryFieldsFragment,
} from "@formgate/client";
import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Figure } from "../../ui/Figure";
import { formatCount, formatNumber, formatShare } from "../../ui/format";
import { Bars, shareBar, type Bar } from "./Bars";
import { Histogram } from "./charts";
import { labelled } from "./labels";
import classes from "./summaries.module.css";

/** What the responses say to one question, or to one part of it. */
export function Tally({ question }: { question: QuestionSummaryFieldsFragment }): ReactNode {
  const {
    kind,
    answeredCount,
    choices,
    uncountedPicks,
    mixesScales,
    distribution,
    nps,
    recentTexts,
    earliest,
    latest,
  } = question;
  if (answeredCount === 0) return null;
  return (
    <>
      {mixesScales && (
        <Text size="sm" c="dimmed">
          The scale changed between versions, so these answers have no joint mean. Filter by version
          to see each one's.
        </Text>
      )}
      {nps && <NetPromoters nps={nps} />}
      {distribution && <Spread distribution={distribution} />}
      {distribution && kind !== "CHOICE" && <Histogram bins={distribution.histogram} />}
      {choices.length > 0 && (
        <Bars
          bars={
            kind === "RANKING"
              ? byMeanRank(choices)
              : choices.map((choice) => ({
                  ...shareBar(choice.label, choice.count, question.answerCount),
                  ...labelled(choice),
                }))
          }
        />
      )}
      {uncountedPicks > 0 && (
        <Text size="sm" c="dimmed">
          And {formatCount(uncountedPicks, "other answer")}, too varied to list.
        </Text>
      )}
      {earliest && latest && (
        <Group gap="xl">
          <Figure label="Earliest" value={earliest} />
          <Figure label="Latest" value={latest} />
        </Group>
      )}
      {recentTexts.length > 0 && (
        <Text size="xs" c="dimmed">
          Most recent
        </Text>
      )}
      {recentTexts.map((text, index) => (
        <blockquote key={index} className={classes.quote}>
          {text}
        </blockquote>
      ))}
    </>
  );
}

function byMeanRank(choices: QuestionSummaryFieldsFragment["choices"]): Bar[] {
  const afterLast = choices.length + 1;
  return choices
    .toSorted((a, b) => (a.meanRank ?? afterLast) - (b.meanRank ?? afterLast))
    .map(({ meanRank, ...choice }) => ({
      ...labelled(choice),
      length: (afterLast - (meanRank ?? afterLast)) / choices.length,
      figure: meanRank === null ? "–" : `mean rank ${formatNumber(meanRank)}`,
      aside: `${choice.count.toLocaleString()}×`,
    }));
}

function Spread({ distribution }: { distribution: DistributionFieldsFragment }): ReactNode {
  const { mean, standardDeviation, median, min, max } = distribution;
  const figures = {
    Mean: mean,
    "Std. deviation": standardDeviation,
    Median: median,
    Lowest: min,
    Highest: max,
  };
  return (
    <Group gap="xl" style={{ rowGap: 4 }}>
      {Object.entries(figures).map(
        ([label, value]) =>
          value !== null && <Figure key={label} label={label} value={formatNumber(value)} />,
      )}
    </Group>
  );
}

function NetPromoters({
  nps: { score, promoters, passives, detractors },
}: {
  nps: NetPromoterScore;
}): ReactNode {
  const groups = {
    "Promoters, 9–10": promoters,
    "Passives, 7–8": passives,
    "Detractors, 0–6": detractors,
  };
  return (
    <Group gap="xl" align="flex-end" p="sm" bg="pine.0" bdrs="md" style={{ rowGap: 4 }}>
      <Figure
        isLarge
        label="Net Promoter Score"
        value={score.toLocaleString(undefined, {
          maximumFractionDigits: 0,
          signDisplay: "exceptZero",
        })}
      />
      {Object.entries(groups).map(([label, count]) => (
        <Figure
          key={label}
          label={label}
          value={formatShare(count, promoters + passives + detractors)}
        />
      ))}
    </Group>
  );
}
