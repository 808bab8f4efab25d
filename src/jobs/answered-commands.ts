// An accepted command is noted in its issue's record. One that was refused, or only replied to, changes no record, so
// it is noted here. Otherwise a catch-up would answer it a second time.

import * as z from "zod";
import type { Database, RepositoryEntry } from "../catalog/database.ts";
import { storedObject } from "../catalog/records/stored-object.ts";
import { HOUR_MS } from "../model/durations.ts";
import { digest } from "../text/digest.ts";
import type { Services } from "./services.ts";

const NAME = "commands";
const MOST_REMEMBERED = 1000;
/** After this many refusals within the hour, a person's commands are dropped unread, since each costs several requests. */
const MOST_REFUSALS = 3;

const schema = storedObject({
  answered: z.array(z.number()),
  /** The last hour's refusals, each with a digest of whose command it was. */
  refused: z.array(storedObject({ by: z.string(), at: z.number() })).optional(),
});

/** The ids of the comments. */
export async function answeredCommands(database: Database, entry: RepositoryEntry): Promise<number[]> {
  return (await database.document(entry, NAME, schema).read())?.answered ?? [];
}

export async function isRefusedTooOften(
  { database, now }: Services,
  entry: RepositoryEntry,
  login: string,
): Promise<boolean> {
  const refused = (await database.document(entry, NAME, schema).read())?.refused ?? [];
  return refused.filter(({ by, at }) => by === digest(login) && at > now() - HOUR_MS).length >= MOST_REFUSALS;
}

/** `refusedLogin` is set if the answer was a refusal. */
export async function noteAnswered(
  { database, now }: Services,
  entry: RepositoryEntry,
  comment: number,
  refusedLogin?: string,
): Promise<void> {
  const refusal = refusedLogin ? [{ by: digest(refusedLogin), at: now() }] : [];
  await database.document(entry, NAME, schema).update((stored) => ({
    ...stored,
    answered: [...(stored?.answered ?? []), comment].slice(-MOST_REMEMBERED),
    refused: [...(stored?.refused ?? []).filter(({ at }) => at > now() - HOUR_MS), ...refusal].slice(-MOST_REMEMBERED),
  }));
}
