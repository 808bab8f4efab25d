import type { Post } from "../../catalog/records/record.ts";
import type { Host } from "../../config/host.ts";
import { findLinks, type LogLink } from "../../sources/links.ts";
import { digest } from "../../text/digest.ts";
import type { Comment, Issue } from "../../tracker/tracker.ts";
import { hasMarker, TRIAGE_MARKER } from "../own-comments.ts";
import { withoutBotQuotes } from "./quotes.ts";

/** The body or a comment, before it is analysed. */
export interface PostText extends Pick<Post, "comment" | "author" | "createdAt" | "links" | "moreLinks"> {
  text: string;
  /** Empty for a comment. */
  title: string;
}

/** What people wrote, the body first and without the bot's own words, and its links by their keys in the record. */
export function postTexts(
  issue: Issue | null,
  comments: Comment[],
  host: Host,
): { texts: PostText[]; links: Map<string, LogLink> } {
  const links = new Map<string, LogLink>();
  const toText = (
    { author, createdAt }: Issue | Comment,
    comment: number | null,
    text: string,
    title = "",
  ): PostText => {
    const found = findLinks(text, host.hosts);
    // A link's own key can hold a token, so the record has only its digest.
    const kept = found.slice(0, host.limits.links).map((link) => ({ key: digest(link.key), link }));
    for (const { key, link } of kept) if (!links.has(key)) links.set(key, link);
    const keys = kept.map(({ key }) => key);
    return {
      comment,
      author: author.login,
      createdAt,
      text,
      title,
      links: keys,
      moreLinks: found.length - kept.length,
    };
  };
  const botComment = comments.find(({ author, body }) => author.isBot && body.includes(TRIAGE_MARKER))?.body ?? "";
  const texts = [
    ...(issue ? [toText(issue, null, issue.body, issue.title)] : []),
    ...comments
      .filter(({ author, body }) => !(author.isBot && hasMarker(body)))
      .map((comment) => toText(comment, comment.id, withoutBotQuotes(comment.body, botComment))),
  ];
  return { texts, links };
}
