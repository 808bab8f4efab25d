import { readFileSync } from "node:fs";
import { analyzeFile, analyzeText } from "../../src/analysis/analyze.ts";
import type { ReadLimits } from "../../src/logs/budget.ts";
import { isUnread, type RawFile, type Unread } from "../../src/logs/file.ts";
import type { Crash, Facts } from "../../src/model/facts.ts";
import { budgetOf } from "../support/archives.ts";

/** A log from `fixtures/logs`, with its model-written label. */
export interface Report {
  id: string;
  text: string;
  tool: string | null;
  version: string | null;
  providers: string[] | null;
  providerVersions: Record<string, string>;
  crashed: boolean;
  message: string | null;
  site: string | null;
  component: string | null;
  crashedProvider: string | null;
  bug: string | null;
  family?: string;
}

export function loadReports(set: "pasted" | "reproduced"): Report[] {
  const read = (name: string) => readFileSync(new URL(`../../fixtures/logs/${set}/${name}`, import.meta.url), "utf8");
  const labels = read("labels.jsonl").trim().split("\n");
  return labels.map((line) => JSON.parse(line)).map((label) => ({ ...label, text: read(label.file) }));
}

export const NIL = "runtime error: invalid memory address or nil pointer dereference";
export const AWS = "github.com/hashicorp/terraform-provider-aws";
export const CORE = "github.com/hashicorp/terraform";
export const SDK = "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema";

/** A goroutine as Go prints it. Each frame is a function, then optionally a space and its file and line. */
export function goroutine(...frames: string[]): string {
  const lines = frames.flatMap((frame) => {
    const [name, file = "/src/a.go:10"] = frame.split(" ");
    return [`${name}(0xc000123456, {0x1, 0x2})`, `\t${file} +0x1a`];
  });
  return ["goroutine 7 [running]:", ...lines, ""].join("\n");
}

export function panic(message: string, ...frames: string[]): string {
  return `panic: ${message}\n\n${goroutine(...frames)}`;
}

export function prefixed(prefix: string, text: string): string {
  return text.replace(/^(?=[\s\S])/gm, prefix);
}

type Layer = [name: string, wrap: (text: string) => string];

const LONG_LOG = "\n".repeat(300) + `${"step ".repeat(1700)}\n`.repeat(32);

/** What a trace of any language is found under. `tab` is how the journal writes one: rsyslog makes it `#011`. */
export function commonLayers({ tab = "\t" } = {}): Layer[] {
  return [
    ["as printed", (text) => text],
    ["behind a runner's timestamps", (text) => prefixed("2024-01-02T03:04:05.1234567Z ", text)],
    ["behind a pod's name", (text) => prefixed("shop-7d9f server ", text)],
    ["in the journal", (text) => prefixed("Jan  2 03:04:05 web-1 shop[812]: ", text.replaceAll("\t", tab))],
    ["in a container's JSON", (text) => text.replace(/.*\n/g, (log) => `${JSON.stringify({ log })}\n`)],
    ["at the end of a long log", (text) => LONG_LOG + text],
  ];
}

export function crashIn(text: string): Crash {
  const [crash] = analyzeText(text).crashes;
  if (!crash) throw new Error("The text shows no crash.");
  return crash;
}

export async function analyzeAll(file: RawFile, limits: Partial<ReadLimits> = {}, now = () => 0) {
  const facts: Facts[] = [];
  const unread: Unread[] = [];
  for await (const item of analyzeFile(file, { budget: budgetOf(limits, now) })) {
    if (isUnread(item)) unread.push(item);
    else facts.push(item.facts);
  }
  return { facts, unread };
}
