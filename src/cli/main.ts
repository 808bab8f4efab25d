#!/usr/bin/env node
import { CommanderError } from "commander";
import { explain } from "../config/explain-error.ts";
import { UsageError } from "../config/usage-error.ts";
import { buildProgram } from "./program.ts";

// A reader that has seen enough, such as `head`, closes the pipe. That is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.stderr.write(`inquest: ${explain(error)}\n`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  await buildProgram(process.env).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    process.stderr.write(`inquest: ${explain(error)}\n`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
