import "@mantine/charts/styles.css";
import type { DayCount, DistributionFieldsFragment } from "@formgate/client";
import { BarChart, LineChart } from "@mantine/charts";
import type { ReactNode } from "react";

const DAY_MS = 86_400_000;
// A longer span is summed by month.
const MOST_DAYS = 120;
// More pairs of bars than this are too thin to see on a phone.
const MOST_BARS = 14;
export const LOOK = {
  tickLine: "none",
  gridColor: "gray.3",
  // In the order of the series, rather than of the alphabet.
  legendProps: { itemSorter: null },
  yAxisProps: { allowDecimals: false, width: "auto" },
  // A chart is redrawn a moment after its window narrows, and would widen the page until then.
  style: { overflowX: "clip" },
  // Its labels and dots reach past its edges.
  px: 12,
  mx: -12,
  w: "auto",
} as const;

export function Timeline({ days }: { days: DayCount[] }): ReactNode {
  const byTime = new Map(days.map((day) => [Date.parse(day.day), day]));
  const [first, last] = [Math.min(...byTime.keys()), Math.max(...byTime.keys())];
  const unit: Intl.DateTimeFormatOptions =
    last - first > MOST_DAYS * DAY_MS ? { year: "numeric" } : { day: "numeric" };
  // The days are already in the summary's zone, and were parsed as UTC.
  const naming = new Intl.DateTimeFormat(undefined, { ...unit, month: "short", timeZone: "UTC" });
  const periods = new Map<string, { period: string; Started: number; Completed: number }>();
  for (let time = first; time <= last; time += DAY_MS) {
    const period = naming.format(time);
    const sums = periods.get(period) ?? { period, Started: 0, Completed: 0 };
    sums.Started += byTime.get(time)?.started ?? 0;
    sums.Completed += byTime.get(time)?.completed ?? 0;
    periods.set(period, sums);
  }
  const series = [
    { name: "Started", color: "pine.4" },
    { name: "Completed", color: "pine.7" },
  ];
  const chart = {
    ...LOOK,
    h: 200,
    withLegend: true,
    data: [...periods.values()],
    dataKey: "period",
    series,
  };
  return periods.size > MOST_BARS ? (
    <LineChart {...chart} curveType="linear" withDots={false} />
  ) : (
    <BarChart {...chart} maxBarWidth={48} />
  );
}

export function Histogram({ bins }: { bins: DistributionFieldsFragment["histogram"] }): ReactNode {
  const exact = (number: number): string =>
    number.toLocaleString(undefined, { maximumSignificantDigits: 15 });
  const data = bins.map(({ start, end, count }) => ({
    range: `${exact(start)} to <${exact(end)}`,
    Answers: count,
  }));
  return (
    <BarChart
      {...LOOK}
      h={160}
      maxBarWidth={48}
      data={data}
      dataKey="range"
      series={[{ name: "Answers", color: "pine.5" }]}
    />
  );
}
