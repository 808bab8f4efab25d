import { type DestinationStream, type Logger, pino, destination as standardOutput } from "pino";
import type { Environment } from "../config/host.ts";
import { redact } from "../logs/secrets/scanner.ts";

/** Messages are constant, and data goes in the fields. */
export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

/** One JSON object a line, for the bot and for Probot, which would otherwise log whole webhooks, pasted logs and all. */
export function createLog(env: Environment, destination?: DestinationStream): Logger {
  const level = env.LOG_LEVEL || "info";
  if (!LEVELS.includes(level)) throw new Error(`LOG_LEVEL is "${level}": set it to one of ${LEVELS.join(", ")}.`);
  return pino(
    {
      level,
      base: null,
      formatters: { level: (label) => ({ level: label }) },
      timestamp: pino.stdTimeFunctions.isoTime,
      serializers: { err: describeError },
      // The HTTP logger brings serializers of its own, so what they add is removed here.
      redact: { paths: ["event", "err.event", "err.stack", "req.headers", "res.headers"], remove: true },
    },
    // Straight to the descriptor: in a thread, `process.stdout` waits for the main one.
    destination ?? standardOutput({ dest: 1, sync: true }),
  );
}

/** A client's error carries its whole request and answer. Only the message, redacted, is safe to keep. */
export function describeError(error: unknown): string {
  const message = typeof error === "object" && error !== null && "message" in error ? error.message : error;
  return redact(String(message)).slice(0, 1000);
}
