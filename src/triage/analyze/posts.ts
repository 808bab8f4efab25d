import { analyzeText } from "../../analysis/analyze.ts";
import type { Post } from "../../catalog/records/record.ts";
import type { Host } from "../../config/host.ts";
import { SecretScanner } from "../../logs/secrets/scanner.ts";
import { ANALYSIS_VERSION } from "../../model/analysis-version.ts";
import type { Facts } from "../../model/facts.ts";
import { findLinks, type LogLink } from "../../sources/links.ts";
import { digest } from "../../text/digest.ts";
import type { Comment, Issue } from "../../tracker/tracker.ts";
import { hasMarker, TRIAGE_MARKER } from "../own-comments.ts";
import { type Pattern, PatternWatcher } from "./patterns.ts";
import { areQuoted, withoutBotQuotes } from "./quotes.ts";

export interface PostOptions {
  host: Host;
  /** Null where the repository's settings are not at hand: what a stored post says of patterns then stands. */
  patterns: Pattern[] | null;
  stored: Post[];
  /** Whether to analyse a text again even if it is unchanged, and its facts are of this release. */
  afresh: boolean;
}

export interface ReadPosts {
  /** The body first, then the comments that bring evidence, oldest first. */
  posts: Post[];
  /** By their key in the record. */
  links: Map<string, LogLink>;
}

export function readPosts(issue: Issue | null, comments: Comment[], options: PostOptions): ReadPosts {
  const botComment = comments.find(({ author, body }) => author.isBot && body.includes(TRIAGE_MARKER))?.body ?? "";
  const texts = [
    ...(issue
      ? [
          {
            comment: null,
            author: issue.author.login,
            createdAt: issue.createdAt,
            text: issue.body,
            title: issue.title,
          },
        ]
      : []),
    ...comments
      .filter(({ author, body }) => !(author.isBot && hasMarker(body)))
      .map(({ id, author, createdAt, body }) => ({
        createdAt,
        comment: id,
        author: author.login,
        text: withoutBotQuotes(body, botComment),
        title: "",
      })),
  ];
  const links = new Map<string, LogLink>();
  const posts = texts.map(({ comment, author, createdAt, text, title }): Post => {
    const textDigest = digest(`${title}\n${text}`);
    const found = findLinks(text, options.host.hosts);
    // A link's own key can hold a token, so the record has only its digest.
    const kept = found.slice(0, options.host.limits.links).map((link) => ({ key: digest(link.key), link }));
    for (const { key, link } of kept) if (!links.has(key)) links.set(key, link);
    const unchanged = options.stored.find((post) => post.comment === comment && post.digest === textDigest);
    const isCurrent = unchanged && unchanged.analysis >= ANALYSIS_VERSION && !options.afresh;
    const { facts, analysis } = isCurrent ? unchanged : { facts: factsOf(text, title), analysis: ANALYSIS_VERSION };
    return {
      ...unchanged,
      comment,
      author,
      createdAt,
      isQuoting:
        facts.crashes.length > 0 &&
        areQuoted(
          text,
          facts.crashes.map(({ line }) => line),
        ),
      digest: textDigest,
      facts,
      analysis,
      patterns: options.patterns ? new PatternWatcher(options.patterns).see(text).matched : (unchanged?.patterns ?? []),
      links: kept.map(({ key }) => key),
      moreLinks: found.length - kept.length,
    };
  });
  return { posts: posts.filter(bringsEvidence), links };
}

/** A title is no log, but it can hold a credential. */
function factsOf(text: string, title: string): Facts {
  const facts = analyzeText(text);
  const scanner = new SecretScanner();
  if (title) scanner.scan(`${title}\n`, () => 0);
  return { ...facts, secrets: [...scanner.found, ...facts.secrets] };
}

function bringsEvidence({ comment, links, patterns, facts }: Post): boolean {
  return comment === null || links.length > 0 || patterns.length > 0 || showsAnything(facts);
}

export function showsAnything(facts: Facts): boolean {
  const { crashes, errors, signs, secrets } = facts;
  const hasVersion = Boolean(facts.tool?.version) || facts.providers.some(({ version }) => version);
  return facts.debugLog || hasVersion || [crashes, errors, signs, secrets].some((list) => list.length > 0);
}
