// Keeps a second server off a store, where it would run the same jobs and double their comments. The lease is a blob
// that its holder renews. Lock libraries need a file system, and make a restart wait until the lock has gone stale.
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import { describeError, type Log } from "../../jobs/log.ts";
import { decode } from "../../queue/saved-job.ts";
import type { Store, StoredBlob } from "../../store/store.ts";
import { updateBlob } from "../../store/update.ts";
import { holdPort, isPortHeld } from "./address.ts";

const KEY = "queue/lease.json";
const RENEW_MS = 10_000;
const LASTS_MS = 60_000;

const holderSchema = z.object({
  id: z.string(),
  machine: z.string(),
  pid: z.number(),
  /** A loopback port that the holder keeps open. The system frees it at the holder's death, and a pid can be reused. */
  port: z.number().int().min(1).max(65_535),
  renewedAt: z.number(),
});

type Holder = z.infer<typeof holderSchema>;

export interface Lease {
  release(): Promise<void>;
}

export interface LeaseOptions {
  log: Log;
  /** Called if another server has taken the store, as it may after this one was cut off for a minute. */
  onLost(error: Error): void;
  now?: () => number;
  machine?: string;
  renewMs?: number;
}

class StoreInUseError extends Error {}

/** Takes the store for this server, or throws if another has it or it cannot be written. */
export async function takeLease(store: Store, options: LeaseOptions): Promise<Lease> {
  const { log, onLost, now = Date.now, machine = hostname(), renewMs = RENEW_MS } = options;
  const marker = await holdPort();
  const own = { id: randomUUID(), machine, pid: process.pid, port: marker.port };
  const isRunning = async (holder: Holder): Promise<boolean> =>
    now() - holder.renewedAt < LASTS_MS && (holder.machine !== machine || (await isPortHeld(holder.port)));
  const renew = (): Promise<unknown> =>
    updateBlob(store, KEY, async (current) => {
      const holder = readHolder(current);
      if (holder && holder.id !== own.id && (await isRunning(holder))) {
        const remedy = holder.machine === machine ? "stop it first" : "stop it, or if it has died, wait a minute";
        const other = `Another \`inquest serve\` (process ${holder.pid} on ${holder.machine})`;
        throw new StoreInUseError(`${other} is using the store ${store.location}: ${remedy}.`);
      }
      return Buffer.from(JSON.stringify({ ...own, renewedAt: now() }));
    });
  const warn = (error: unknown): void => log.warn({ error: describeError(error) }, "The store failed the lease");

  let renewing = renew();
  await renewing.catch((error: unknown) => {
    void marker.release();
    throw error;
  });
  const timer = setInterval(() => {
    renewing = renewing.then(renew).catch((error) => (error instanceof StoreInUseError ? onLost(error) : warn(error)));
  }, renewMs).unref();
  return {
    async release() {
      clearInterval(timer);
      await renewing;
      try {
        if (readHolder(await store.get(KEY))?.id === own.id) await store.delete(KEY);
      } catch (error) {
        warn(error);
      }
      await marker.release();
    },
  };
}

function readHolder(blob: StoredBlob | null): Holder | null {
  return blob && decode(holderSchema, blob.bytes);
}
