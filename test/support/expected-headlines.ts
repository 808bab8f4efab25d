/**
 * The headline that each issue of a simulation must end with. A crash that an edit brought is as old as the edit, or as
 * its issue if the bot had not yet read that, which faults decide. So a bug's original is its first unedited report or
 * an edited one before it, and every other report must name that same one.
 */
export function expectedHeadlines(
  bugByIssue: Map<number, number>,
  edited: Set<number>,
  headlineOf: (issue: number) => string | undefined,
): Map<number, string> {
  const headlines = new Map<number, string>();
  for (const bug of new Set(bugByIssue.values())) {
    const reports = [...bugByIssue.keys()].filter((issue) => bugByIssue.get(issue) === bug);
    const latest = reports.find((issue) => !edited.has(issue)) ?? reports.at(-1);
    const isFirst = `**Crash in the AWS provider, at \`ec2.flatten${bug}Rules\`. No earlier issue is known to be the same crash.**`;
    const original = reports.find((issue) => issue < latest && headlineOf(issue) === isFirst) ?? latest;
    for (const issue of reports)
      headlines.set(issue, issue === original ? isFirst : `**Same crash as #${original}, which is still open.**`);
  }
  return headlines;
}
