// Walks a list that is sorted by update time while people keep changing it.
//
// Page numbers will not do: GitHub refuses high ones, cuts comment lists at 30,000, and an item that is updated
// mid-walk moves to the end and shifts an unread one onto a page already read. So each step asks for the first page
// of a new window, which starts at the last time seen. Only when one second holds more than a page does it go on to
// the next page, and then it checks that the page before has not shifted.
import * as z from "zod";
import { GitHubError } from "../errors.ts";
import { toTime } from "../time.ts";
import type { Page, PageRequest } from "../tracker.ts";
import { PAGE_SIZE } from "./pages.ts";
import type { RepositoryApi } from "./repository.ts";

const cursorShape = z.object({
  since: z.string().nullable(),
  /** The items updated at exactly that time which were already returned, and must not be returned twice. */
  seen: z.array(z.number()),
  /** Set when the window goes on past its first page. */
  page: z.object({ url: z.string(), previousUrl: z.string(), previousLast: z.number() }).optional(),
});
type Cursor = z.output<typeof cursorShape>;

export interface Listing<Item> {
  path: string;
  query: Record<string, string>;
  shape: z.ZodType<Item>;
  identify(item: Item): { id: number; updatedAt: string };
}

export async function walk<Item>(
  api: RepositoryApi,
  listing: Listing<Item>,
  request: PageRequest,
): Promise<Page<Item>> {
  const cursor = readCursor(request);
  const { since, seen, page } = cursor;
  const url = page?.url ?? windowUrl(listing, since);
  const answer = await api.send({ url });
  const listed = answer.as(z.array(listing.shape));

  if (page) {
    const previousLast = (await api.send({ url: page.previousUrl })).as(z.array(listing.shape)).at(-1);
    const stamp = previousLast === undefined ? null : listing.identify(previousLast);
    const hasShifted = stamp?.id !== page.previousLast || stamp.updatedAt > (since ?? "");
    if (hasShifted) return { items: [], next: writeCursor({ since, seen }) };
  }

  const items = listed.filter((item) => {
    const { id, updatedAt } = listing.identify(item);
    return since === null || updatedAt > since || (updatedAt === since && !seen.includes(id));
  });
  const stamps = listed.map(listing.identify);
  const last = stamps.at(-1);
  if (answer.nextPage === null || last === undefined) return { items, next: null };
  if (since !== null && last.updatedAt <= since) {
    const nextPage = { url: answer.nextPage, previousUrl: url, previousLast: last.id };
    return { items, next: writeCursor({ since, seen, page: nextPage }) };
  }
  const tied = stamps.filter(({ updatedAt }) => updatedAt === last.updatedAt).map(({ id }) => id);
  return { items, next: writeCursor({ since: last.updatedAt, seen: tied }) };
}

function windowUrl<Item>({ path, query }: Listing<Item>, since: string | null): string {
  const parameters = new URLSearchParams({ ...query, sort: "updated", direction: "asc", per_page: String(PAGE_SIZE) });
  // The documentation says "after" this time. Starting a second early is right whether or not that includes it.
  if (since !== null) parameters.set("since", toTime(Date.parse(since) - 1000).replace(".000Z", "Z"));
  return `${path}?${parameters}`;
}

function readCursor({ since, cursor }: PageRequest): Cursor {
  // GitHub's times are whole seconds, so a change just after `since` can be stamped just before it.
  if (cursor === null) return { since: since && toTime(Math.floor(Date.parse(since) / 1000) * 1000), seen: [] };
  try {
    return cursorShape.parse(JSON.parse(cursor));
  } catch {
    throw new GitHubError(null, "The saved place in GitHub's list is damaged");
  }
}

function writeCursor(cursor: Cursor): string {
  return JSON.stringify(cursor);
}
