import { once } from "node:events";
import type { Environment } from "../../config/host.ts";

export function usesColor(env: Environment): boolean {
  return Boolean(process.stdout.isTTY) && !env.NO_COLOR && env.TERM !== "dumb";
}

/** Writes a result to standard output, no faster than its reader takes it. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}

/** Writes progress or a warning to standard error. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

// \u001b, which an issue's title could use to rewrite the terminal
const CONTROL = /\p{Cc}/gu;

export function printable(text: string): string {
  return text.replace(CONTROL, " ");
}

/** Rows as aligned columns. The last column is not padded, so it may be long. */
export function table(rows: string[][]): string {
  const widths = rows.reduce<number[]>((most, row) => row.map((cell, at) => Math.max(most[at] ?? 0, cell.length)), []);
  const line = (row: string[]): string => row.map((cell, at) => printable(cell).padEnd(widths[at] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}

const MOST_PROBLEMS_SHOWN = 50;

/** Warns of the first problems in a file, and at the end says how many more there were. */
export class ProblemNotes {
  count = 0;
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
  }

  add(problem: string): void {
    this.count += 1;
    if (this.count <= MOST_PROBLEMS_SHOWN) note(`${this.#file}: ${printable(problem)}`);
  }

  end(): void {
    const more = this.count - MOST_PROBLEMS_SHOWN;
    if (more > 0) note(`${this.#file}: only the first ${MOST_PROBLEMS_SHOWN} problems are shown, of ${this.count}.`);
  }
}
