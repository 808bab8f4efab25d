import { expect, test } from "@jest/globals";
import { withoutBotQuotes } from "../../src/triage/gather/quotes.ts";

const BOT = [
  "**Crash at `main.run`.**",
  "",
  "```",
  "panic: boom",
  "main.run  main.go:9",
  "```",
  "<sub>Signature `3f9a1c2e` · maintainers can re-run this with `/triage`</sub>",
  "",
  "<!-- inquest:triage -->",
].join("\n");
const quoted = (text: string) => text.replace(/^/gm, "> ");
const kept = (text: string, bot = BOT) => withoutBotQuotes(text, bot).trim();

test.each([
  ["a whole quote", `${quoted(BOT)}\n\nMine`, BOT],
  ["a quote of a comment that has since been deleted", `${quoted(BOT)}\n\nMine`, ""],
  ["a quote of a few lines", "> panic: boom\n> main.run  main.go:9\n\nMine", BOT],
  ["a pasted copy", `Mine\n${BOT}`, BOT],
])("%s is not evidence", (_, text, bot) => {
  expect(kept(text, bot)).toBe("Mine");
});

test("a quoted stack of somebody's own is, even with the same message", () => {
  const mail = quoted("panic: boom\n\ngoroutine 1 [running]:\nmain.other()\n\t/src/main.go:20 +0x1d");
  expect(kept(mail)).toBe(mail);
});
