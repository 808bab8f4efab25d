import type * as z from "zod";
import type { Answer, GitHubClient } from "./client.ts";

export const PAGE_SIZE = 100;

/** Every item of a list, through all its pages, or through those that hold the first `limit` items. */
export async function listAll<Item>(
  api: Pick<GitHubClient, "send">,
  path: string,
  pageShape: z.ZodType<Item[]>,
  limit = Infinity,
): Promise<Item[]> {
  const items: Item[] = [];
  const visited = new Set<string>();
  let url: string | null = `${path}${path.includes("?") ? "&" : "?"}per_page=${PAGE_SIZE}`;
  while (url !== null && !visited.has(url) && visited.size * PAGE_SIZE < limit) {
    visited.add(url);
    const answer: Answer = await api.send({ url });
    items.push(...answer.as(pageShape));
    url = answer.nextPage;
  }
  return items;
}
