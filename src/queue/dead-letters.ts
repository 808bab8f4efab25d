import type { Store } from "../store/store.ts";
import { type DeadLetter, deadLetterSchema, decode, encode, FOLDERS, jobFileName } from "./saved-job.ts";

/** The jobs that `inquest serve` gave up on, oldest failure first. */
export async function listDeadLetters(store: Store): Promise<DeadLetter[]> {
  const letters: DeadLetter[] = [];
  for await (const key of store.list(FOLDERS.dead)) {
    const blob = await store.get(key);
    const letter = blob && decode(deadLetterSchema, blob.bytes);
    if (letter) letters.push(letter);
  }
  return letters.sort((a, b) => Date.parse(a.failedAt) - Date.parse(b.failedAt));
}

/**
 * Gives the dead letters with these job ids, or all of them, a fresh set of attempts, and returns how many there were.
 * A running queue takes them up within a minute, and a stopped one when it starts.
 */
export async function reviveDeadLetters(store: Store, ids?: string[]): Promise<number> {
  const letters = (await listDeadLetters(store)).filter(({ job }) => ids?.includes(job.id) ?? true);
  for (const letter of letters) {
    const name = jobFileName(letter.job);
    await store.put(FOLDERS.revived + name, encode(letter));
    await store.delete(FOLDERS.dead + name);
  }
  return letters.length;
}
