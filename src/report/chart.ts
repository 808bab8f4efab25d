import { count } from "../text/markdown.ts";
import type { Month } from "./model.ts";
import { ordinalOf } from "./months.ts";

// Across, everything is in per cent; down, in pixels. So the chart fills any width, and its text keeps its size.
const TOP = 8;
const BASELINE = 112;
const HEIGHT = 152;
const BAR_SHARE = 0.72;
const MOST_COUNT_STEPS = 4;
const MOST_MONTH_LABELS = 10;
/** In months. Each divides a year or is whole years, so that labels fall on January. */
const LABEL_STEPS = [1, 2, 3, 6, 12, 24, 60, 120];

const MONTH_NAME = new Intl.DateTimeFormat("en-US", { month: "short", year: "numeric", timeZone: "UTC" });

/** A stacked bar for each month, as inline SVG. It holds numbers and dates only, so nothing needs escaping. */
export function renderChart(months: Month[]): string {
  const peak = months.reduce((most, { reports }) => Math.max(most, reports), 1);
  const step = roundStep(peak / MOST_COUNT_STEPS);
  const steps = Math.ceil(peak / step);
  const heightOf = (reports: number): number => (reports / (steps * step)) * (BASELINE - TOP);
  const across = (position: number): string => `${((position / months.length) * 100).toFixed(3)}%`;

  const grid = Array.from({ length: steps + 1 }, (_, index) => {
    const y = (BASELINE - heightOf(index * step)).toFixed(1);
    const label = `<text class="count" x="-8" y="${y}">${(index * step).toLocaleString("en-US")}</text>`;
    return `<line x2="100%" y1="${y}" y2="${y}"/>${label}`;
  });
  const bars = months.map((month, index) => {
    const place = `x="${across(index + (1 - BAR_SHARE) / 2)}" width="${across(BAR_SHARE)}"`;
    const bar = (name: string, height: number): string =>
      `<rect class="${name}" ${place} y="${(BASELINE - height).toFixed(1)}" height="${height.toFixed(1)}"/>`;
    const filled = month.reports
      ? bar("repeat", heightOf(month.reports)) + bar("first", heightOf(month.firstReports))
      : "";
    const control = month.reports ? ` role="button" data-month="${month.month}"` : "";
    return `<g class="month"${control}><title>${describe(month)}</title>${bar("column", BASELINE - TOP)}${filled}</g>`;
  });
  const labels = monthLabels(months).map(({ index, text, isMinor }) => {
    const name = isMinor ? "date minor" : "date";
    return `<text class="${name}" x="${across(index + 0.5)}" y="${BASELINE + 17}">${text}</text>`;
  });
  const busiest = months.find(({ reports }) => reports === peak);
  return [
    `<svg height="${HEIGHT}" role="group" aria-label="Reports by month.${busiest ? ` The busiest was ${describe(busiest)}.` : ""}">`,
    `<text class="axis" transform="translate(-42 ${(TOP + BASELINE) / 2}) rotate(-90)">Reports</text>`,
    `<text class="axis" x="50%" y="${HEIGHT - 3}">Month reported</text>`,
    ...grid,
    ...bars,
    ...labels,
    "</svg>",
  ].join("");
}

/** The least of 1, 2, 5, 10, 20, 50… that is at least `least`. */
function roundStep(least: number): number {
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= least) ?? 10);
}

/** A narrow screen leaves out the minor ones. */
function monthLabels(months: Month[]): { index: number; text: string; isMinor: boolean }[] {
  const step = LABEL_STEPS.find((each) => months.length / each <= MOST_MONTH_LABELS) ?? months.length;
  return months.flatMap(({ month }, index) => {
    const date = new Date(month);
    const steps = ordinalOf(date) / step;
    if (!Number.isInteger(steps)) return [];
    const text = step < 12 ? MONTH_NAME.format(date) : `${date.getUTCFullYear()}`;
    return { index, text, isMinor: months.length > 1 && steps % 2 === 1 };
  });
}

/** `Mar 2024` */
export function monthName(month: string): string {
  return MONTH_NAME.format(new Date(month));
}

function describe({ month, reports, firstReports }: Month): string {
  const news = firstReports > 0 ? `, ${firstReports.toLocaleString("en-US")} of a new bug` : "";
  return `${monthName(month)}: ${count(reports, "report")}${news}`;
}
