import type { OverviewBug } from "../model.ts";

export function figure(amount: number): string {
  return amount.toLocaleString("en-US");
}

export function counted(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** `40 bugs`, or once filtered, `3 of 40 bugs` */
export function share(shown: number, total: number, noun: string): string {
  return shown === total ? counted(total, noun) : `${figure(shown)} of ${counted(total, noun)}`;
}

export function statusTone({ status, isUnresolved }: OverviewBug): string {
  return isUnresolved && status !== "regression" ? "open" : status;
}

export function statusLabel({ kind, status, fixedIn, issues, isUnresolved, isFixDisputed }: OverviewBug): string {
  if (isFixDisputed && status !== "regression") return "Fix disputed";
  // The state of an issue that is about something else says nothing of this bug.
  if (!fixedIn && issues.every(({ isAside }) => isAside)) return "Only in comments";
  switch (status) {
    case "open":
      return "Open";
    case "fixed":
      return `Fixed in v${fixedIn}`;
    case "regression":
      return "Possible regression";
    case "unreleased":
      return fixedIn ? `Fix due in v${fixedIn}` : "Fix not released";
    case "closed":
      if (fixedIn) return kind === "crash" ? `Fix planned for v${fixedIn}` : `Seen since the fix in v${fixedIn}`;
      return isUnresolved ? "Open, first issue closed" : "Closed, no known fix";
  }
}

/** `AWS provider v3.68.0 – v3.70.0`, for each product */
export function versionRanges({ affected }: OverviewBug): string {
  const ranges = affected.map(({ product, versions }) => {
    const range = versions.length > 1 ? `v${versions[0]} – v${versions.at(-1)}` : `v${versions[0]}`;
    return product ? `${product} ${range}` : range;
  });
  return ranges.join(", ");
}
