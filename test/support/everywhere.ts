import { renderHtml } from "../../src/report/html.ts";
import { buildOverview } from "../../src/report/overview.ts";

/** The places that hold a word: files of the store, the bot's comments, and the report. */
export async function placesWith(world, word: string) {
  const { catalog } = await world.database();
  const onDamage = (error) => {
    throw error;
  };
  const options = { repository: world.repo.reference, webUrl: "https://github.com", now: world.now(), onDamage };
  const texts = [
    ...(await Promise.all((await world.store.keys()).map(async (key) => [key, await world.store.text(key)]))),
    ...[...world.repo.issues.keys()].map((issue) => [`#${issue}`, JSON.stringify(world.repo.botComments(issue))]),
    ["the report", renderHtml(await buildOverview(catalog, options))],
  ];
  return texts.filter(([, text]) => text.toLowerCase().includes(word)).map(([place]) => place);
}
