import MarkdownIt from "markdown-it";
import { parseIssueReference } from "../../tracker/names.ts";
import { normalizeVersion } from "../versions.ts";

type Token = ReturnType<typeof markdown.parse>[number];

// The parser's work on a run of brackets is their number times this depth, which is 100 by default.
const markdown = new MarkdownIt({ html: true, maxNesting: 10 });

/** No verdict needs more, and the bound keeps the work on each sentence constant. */
const SENTENCE_LIMIT = 600;

// Thanks for the report. Closing as a duplicate of #12.
const SENTENCE_BREAK = /(?<=[.!?]) |\n/;
// duplicate of  #14342
const SPACES = /[^\S\n]+/g;
// <del>
const HIDING_TAG = /^<(?<end>\/)?(?:del|s|strike|code|pre|blockquote)[\s>]/i;

/**
 * The sentences that a comment's author says in their own voice, in lower case: no quotes, code, HTML comments or
 * struck-out text. A link to an issue becomes its URL, and any other link its text.
 */
export function sentencesIn(text: string): string[] {
  const paragraphs: string[] = [];
  let quoteDepth = 0;
  for (const token of markdown.parse(text, {})) {
    if (token.type === "blockquote_open" || token.type === "blockquote_close") quoteDepth += token.nesting;
    else if (token.type === "inline" && quoteDepth === 0) paragraphs.push(spokenText(token.children ?? []));
  }
  return paragraphs
    .flatMap((paragraph) => paragraph.toLowerCase().replaceAll("’", "'").replace(SPACES, " ").split(SENTENCE_BREAK))
    .map((sentence) => sentence.trim().slice(0, SENTENCE_LIMIT))
    .filter((sentence) => sentence !== "");
}

function spokenText(tokens: Token[]): string {
  let text = "";
  let hiddenDepth = 0;
  let isInIssueLink = false;
  for (const token of tokens) {
    hiddenDepth = Math.max(0, hiddenDepth + hidingChange(token));
    if (token.type === "link_close") isInIssueLink = false;
    if (hiddenDepth > 0 || isInIssueLink) continue;
    const target = token.type === "link_open" ? String(token.attrGet("href")) : "";
    isInIssueLink = target.includes("/pull/") || parseIssueReference(target) !== null;
    text += isInIssueLink ? target : textOf(token);
  }
  return text;
}

function hidingChange(token: Token): number {
  if (token.type === "s_open" || token.type === "s_close") return token.nesting;
  const tag = token.type === "html_inline" ? HIDING_TAG.exec(token.content) : null;
  if (!tag) return 0;
  return tag.groups?.end ? -1 : 1;
}

function textOf(token: Token): string {
  switch (token.type) {
    case "text":
      return token.content;
    case "softbreak":
    case "hardbreak":
      return "\n";
    case "code_inline":
      // People set versions in code. Any other code is left as a word that no pattern knows.
      return normalizeVersion(token.content) ? token.content : "`code`";
    default:
      return "";
  }
}
