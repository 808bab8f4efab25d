import type { BugStatus } from "../fixes/fix.ts";
import type { OverviewBug } from "./model.ts";

/** The page's filters, by their names in its address. */
export const FILTERS = {
  all: "All",
  open: "Open",
  regression: "Regression",
  unreleased: "Unreleased",
  fixed: "Fixed",
  closed: "Closed",
  closable: "To close",
} satisfies Record<BugStatus | "all" | "closable", string>;

export type Filter = keyof typeof FILTERS;

/** The filters under which a bug is listed. Whatever still needs work is under "open", and not under "fixed". */
export function bugFilters({ status, isUnresolved }: OverviewBug, hasClosable: boolean): Filter[] {
  const filters: Filter[] = ["all", isUnresolved ? "open" : status];
  if (status === "regression") filters.push("regression");
  if (hasClosable) filters.push("closable");
  return filters;
}
