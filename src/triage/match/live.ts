import type { Bugs } from "../../catalog/bugs/bugs.ts";
import type { IssueRecord } from "../../catalog/records/record.ts";
import type { Settings } from "../../config/settings.ts";
import type { RepositoryContext } from "../context.ts";
import { withElsewhere } from "./elsewhere.ts";
import { type Matches, match } from "./match.ts";
import { recordedSubject } from "./subject.ts";

/** Matches an issue that the bot is about to answer. Another repository counts only if GitHub says that it is public now. */
export async function matchLive(
  { tracker, database }: RepositoryContext,
  record: IssueRecord,
  bugs: Bugs,
  { rules, alsoSearch }: Settings,
): Promise<Matches> {
  const { repository } = tracker;
  const subject = recordedSubject(record);
  const matches = match({ subject, bugs, rules, repository });
  if (!database) return matches;
  return withElsewhere(matches, {
    database,
    here: repository,
    subject,
    alsoSearch,
    mayShow: (other) => tracker.isPublic(other),
  });
}
