// GitHub's REST API does not say who edited a comment, so the record keeps digests of what the bot wrote.
import type { BotState, IssueRecord } from "../../catalog/records/record.ts";
import { digest } from "../../text/digest.ts";
import type { Comment } from "../../tracker/tracker.ts";

export function commentDigest(body: string): string {
  return digest(body.replaceAll("\r\n", "\n").trim());
}

/** False where the record does not know this comment's text, as for one that an earlier release wrote. */
export function wasEditedByPerson({ id, body }: Comment, { comment, commentDigests }: BotState): boolean {
  return id === comment && commentDigests.length > 0 && !commentDigests.includes(commentDigest(body));
}

/** Notes that the comment is about to go from the text that it has to this one. Either may be there afterwards. */
export function expectText(record: IssueRecord, existing: Comment | undefined, body: string): IssueRecord {
  const commentDigests = [existing?.body ?? body, body].map(commentDigest);
  return { ...record, bot: { ...record.bot, commentDigests } };
}
