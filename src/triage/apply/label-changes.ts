import type { BotState, LabelWrite } from "../../catalog/records/bot-state.ts";
import { normalizeVersion } from "../../fixes/versions.ts";
import type { Issue, LabelEvent, Release, Tracker } from "../../tracker/tracker.ts";
import type { WantedLabel } from "../plan/labels.ts";

export interface LabelChanges {
  add: string[];
  remove: string[];
  /** The labels that will be on the issue because the bot put them there. */
  owned: string[];
  /** The changes to note beforehand, where GitHub's history will not show that they were the bot's. */
  writes: LabelWrite[];
}

/** People win: a label that one of them removed is never put back, and one that they added is never removed. */
export async function labelChanges(
  tracker: Tracker,
  issue: Issue,
  wanted: WantedLabel[],
  bot: BotState,
): Promise<LabelChanges> {
  const wantedNames = wanted.map(({ name }) => name);
  const missing = wanted.filter(({ name }) => !includes(issue.labels, name));
  const unwanted = issue.labels.filter((name) => !includes(wantedNames, name));
  const kept = bot.labels.filter((name) => includes(issue.labels, name));
  if (missing.length + unwanted.length === 0) return { add: [], remove: [], owned: bot.labels, writes: [] };

  // GitHub's own history says who did what, so a worker that died before it could take note loses nothing.
  const hasActed = bot.labels.length > 0 || bot.labelWrites !== undefined;
  const mayHaveHistory = issue.updatedAt !== issue.createdAt || issue.commentCount > 0 || hasActed;
  const events = mayHaveHistory ? await tracker.labelEvents(issue.number) : [];
  const own = await ownEvents(tracker, events, bot);
  const historyOf = (name: string): LabelEvent[] => events.filter(({ label }) => includes([label], name));
  const wasRemovedByPerson = (name: string): boolean => {
    const removals = historyOf(name).filter(({ action }) => action === "removed");
    return removals.length > 0 ? !removals.every((event) => own.has(event)) : includes(bot.labels, name);
  };
  const wasAddedByBot = (name: string): boolean => {
    const last = historyOf(name).at(-1);
    return last ? last.action === "added" && own.has(last) : includes(bot.labels, name);
  };

  const add = await allowedLabels(
    tracker,
    missing.filter(({ name }) => !wasRemovedByPerson(name)),
  );
  const remove = unwanted.filter(wasAddedByBot);
  const vetoed = bot.labels.filter((name) => !includes(issue.labels, name) && historyOf(name).length === 0);
  const writes = [
    ...add.map((label): LabelWrite => ({ label, action: "added", after: events.length })),
    ...remove.map((label): LabelWrite => ({ label, action: "removed", after: events.length })),
  ];
  const owned = [...kept.filter((name) => !includes(remove, name)), ...vetoed, ...add];
  return { add, remove, owned, writes: tracker.isApp ? [] : writes };
}

/** Under a person's login or a workflow's, the bot's changes look like theirs, and only the record tells them apart. */
async function ownEvents(tracker: Tracker, events: LabelEvent[], bot: BotState): Promise<Set<LabelEvent>> {
  if (!events.some(({ actor }) => actor.isBot || !tracker.isApp)) return new Set();
  const self = await tracker.selfLogin();
  if (tracker.isApp) return new Set(events.filter(({ actor }) => actor.login === self));
  // A label that is on record with no write was added once, before writes were noted.
  const writes = [
    ...(bot.labelWrites ?? []),
    ...bot.labels
      .filter((name) => !bot.labelWrites?.some(({ label, action }) => label === name && action === "added"))
      .map((label): LabelWrite => ({ label, action: "added", after: 0 })),
  ];
  return new Set(
    writes.flatMap(({ label, action, after }) => {
      const next = events.slice(after).find((event) => includes([event.label], label));
      return next?.action === action && next.actor.login === self ? next : [];
    }),
  );
}

/** GitHub compares labels without regard to case. */
export function includes(names: string[], name: string): boolean {
  return names.some((other) => other.toLowerCase() === name.toLowerCase());
}

/** With no releases to check against, a one-digit major version is taken on trust: that can mint ten labels at most. */
const PLAUSIBLE_MAJOR = /^\d$/;

/** Of these labels, the ones that exist or may be created. */
export async function allowedLabels(tracker: Tracker, labels: WantedLabel[]): Promise<string[]> {
  const allowed: string[] = [];
  for (const { name, create } of labels) {
    if (
      create === true ||
      (await tracker.hasLabel(name)) ||
      (create && isReleased(create.release, await tracker.releases()))
    ) {
      allowed.push(name);
    }
  }
  return allowed;
}

function isReleased(start: string, releases: Release[]): boolean {
  if (releases.length === 0) return PLAUSIBLE_MAJOR.test(start);
  return releases.some(({ tag }) => `${normalizeVersion(tag)}.`.startsWith(`${start}.`));
}
