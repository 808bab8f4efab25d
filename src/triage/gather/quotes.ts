import { TRIAGE_MARKER } from "../own-comments.ts";
import { RERUN_HINT } from "../wording/comment.ts";

// > > panic: value is null
const QUOTE_PREFIX = /^ {0,3}>[> ]*/;

/**
 * A comment's text with quotes and copies of the bot's own comment blanked out. Other quotes stay, because logs sent by
 * mail arrive quoted. Lines keep their numbers.
 */
export function withoutBotQuotes(text: string, botComment: string): string {
  const isCopy = (part: string): boolean => part.includes(TRIAGE_MARKER) || part.includes(RERUN_HINT);
  if (!isCopy(text) && !(botComment && text.includes(">"))) return text;
  const botLines = new Set(botComment.split("\n").map(bare));
  const lines = text.split("\n");
  for (const { start, end } of quoteBlocks(lines)) {
    const block = lines.slice(start, end).map(bare).filter(Boolean);
    const repeated = block.filter((line) => botLines.has(line)).length;
    if (block.some(isCopy) || repeated * 2 > block.length) lines.fill("", start, end);
  }
  const copyEnd = lines.findLastIndex(isCopy);
  if (copyEnd >= 0) {
    // An unquoted copy runs from its bold headline to its last line.
    const copyStart = lines.findLastIndex((line, index) => index <= copyEnd && line.startsWith("**"));
    lines.fill("", Math.max(copyStart, 0), copyEnd + 1);
  }
  return lines.join("\n");
}

/** Whether these lines, counted from 1, all stand in a quote. */
export function areQuoted(text: string, numbers: number[]): boolean {
  const lines = text.split("\n");
  return numbers.every((number) => QUOTE_PREFIX.test(lines[number - 1] ?? ""));
}

function bare(line: string): string {
  return line.replace(QUOTE_PREFIX, "").trim();
}

function quoteBlocks(lines: string[]): { start: number; end: number }[] {
  const blocks: { start: number; end: number }[] = [];
  for (const [index, line] of lines.entries()) {
    if (!QUOTE_PREFIX.test(line)) continue;
    const open = blocks.at(-1);
    if (open?.end === index) open.end = index + 1;
    else blocks.push({ start: index, end: index + 1 });
  }
  return blocks;
}
