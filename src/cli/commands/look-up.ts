import { type MatchFields, matchFields } from "../../contract/match-fields.ts";
import type { Facts } from "../../model/facts.ts";
import { toTime } from "../../tracker/time.ts";
import { match } from "../../triage/match/match.ts";
import { unrecordedSubject } from "../../triage/match/subject.ts";
import { findRepository, openDatabase, type StoreOption } from "../context.ts";

/** The look-up behind `inquest analyze --repo`: what the bot would match a text to, were it a new issue. */
export async function openLookUp(
  name: string,
  options: StoreOption,
): Promise<(facts: Facts, text: string) => Promise<MatchFields>> {
  const { entry: repository, catalog } = await findRepository(await openDatabase(options, "read"), name);
  const bugs = await catalog.bugs();
  const setting = { codebase: { ...repository, packages: [] }, reportedAt: toTime(Date.now()) };
  return async (facts, text) =>
    matchFields(match({ subject: unrecordedSubject(facts, text, setting), bugs, rules: [], repository }));
}
