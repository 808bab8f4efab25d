import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { fenced, providerCrash } from "../support/crashes.ts";
import { placesWith } from "../support/everywhere.ts";
import { createWorld, DAY } from "../support/world.ts";

const DIGEST_ISSUE = 1;
const WORD = /zq[a-z]{2}x/g;

/** Reports that differ in a unique word, and are alike enough to be matched, or listed as related. */
const REPORTS = [
  (word) => providerCrash({ message: `no seat for ${word} today` }),
  (word) => providerCrash({ message: `no seat for "${word}"` }),
  (word) => providerCrash().replace("resourceInstanceRead", word),
  (word) => `Traceback (most recent call last):\n  File "/srv/${word}.py", line 4, in run\nKeyError: '${word}'\n`,
];

/** Each gives the webhook of what a person did. `issue`, `other` and `comment` are picked among those that exist. */
const ACTIONS = {
  open: ({ repo, word, report }) => repo.openIssue({ title: `Crash for ${word()}`, body: fenced(report()) }),
  link: ({ repo, report, gist }) => repo.openIssue({ body: gist(report()) }),
  comment: ({ repo, issue, report }) => repo.addComment(issue, fenced(report()), { author: "passer-by" }),
  sameAs: ({ repo, issue, other }) => repo.addComment(issue, `/triage same-as #${other}`, { author: "maintainer" }),
  differentFrom: ({ repo, issue, other }) =>
    repo.addComment(issue, `/triage different-from #${other}`, { author: "maintainer" }),
  fixedIn: ({ repo, issue }) => repo.addComment(issue, "/triage fixed-in v3.74.0", { author: "maintainer" }),
  close: ({ repo, issue }) => repo.closeIssue(issue),
  editTitle: ({ repo, issue, word }) => repo.editIssue(issue, { title: `Crash for ${word()}` }),
  editBody: ({ repo, issue, report }) => repo.editIssue(issue, { body: fenced(report()) }),
  editComment: ({ repo, comment, report }) => comment && repo.editComment(comment, fenced(report())),
  deleteComment: ({ repo, comment }) => comment && repo.deleteComment(comment),
  deleteIssue: ({ repo, issue }) => repo.deleteIssue(issue),
  deleteGist: ({ deleteGist }) => deleteGist(),
  week: ({ world }) => world.tickAfter(7 * DAY),
};

const step = (actions) =>
  fc.record({
    action: fc.constantFrom(...actions),
    picks: fc.array(fc.nat(99), { minLength: 3, maxLength: 3 }),
    isMissed: fc.constantFrom(false, false, false, true),
  });
const steps = fc
  .tuple(
    fc.array(step(["open", "open", "link"]), { minLength: 3, maxLength: 4 }),
    fc.array(step(Object.keys(ACTIONS)), { minLength: 8, maxLength: 12 }),
  )
  .map((parts) => parts.flat());

test("after any posts, verdicts, edits and deletions, a word that was taken back is nowhere", async () => {
  let takenBack = 0;
  const property = fc.asyncProperty(steps, async (sequence) => {
    const world = await createWorld({ direct: true, settings: `digestIssue: ${DIGEST_ISSUE}` });
    const { repo, github } = world;
    await world.open("Subscribe here.", { title: "Digest", author: "maintainer" });
    const words: string[] = [];
    const gists = new Map<string, string>();
    const word = () => {
      words.push(`zq${String.fromCharCode(97 + Math.floor(words.length / 26), 97 + (words.length % 26))}x`);
      return words.at(-1);
    };
    const gist = (text) => {
      const url = github.addGist({ "crash.log": text });
      gists.set(url, text);
      return url;
    };

    for (const { action, picks, isMissed } of sequence) {
      const issues = [...repo.issues.keys()].filter((number) => number !== DIGEST_ISSUE);
      const comments = [...repo.comments.values()].filter(({ author }) => author === "passer-by");
      const pick = (list, at) => list[picks[at] % list.length];
      const deleteGist = () => {
        const url = pick([...gists.keys()], 0) ?? "";
        gists.delete(url);
        github.deleteGist(url);
      };
      const report = () => pick(REPORTS, 2)(word());
      const picked = { issue: pick(issues, 0), other: pick(issues, 1), comment: pick(comments, 0)?.id };
      const webhook = await ACTIONS[issues.length > 0 ? action : "open"]({
        world,
        repo,
        word,
        report,
        gist,
        deleteGist,
        ...picked,
      });
      if (webhook && !isMissed) await world.send(webhook);
      world.pass(1000);
    }
    await world.tickAfter(2 * DAY);

    const posts = [...repo.issues.values()].flatMap(({ title, body, comments }) => [
      `${title} ${body} ${gists.get(body)}`,
      ...comments.filter(({ author }) => author !== github.app.login).map((comment) => comment.body),
    ]);
    const standing = new Set(posts.join().match(WORD));
    for (const gone of words.filter((each) => !standing.has(each))) {
      expect({ [gone]: await placesWith(world, gone) }).toEqual({ [gone]: [] });
      takenBack += 1;
    }
    await world.expectWhole();
    await world.close();
  });
  await fc.assert(property, {
    seed: 20,
    numRuns: 8,
    endOnFailure: true,
  });
  expect(takenBack).toBeGreaterThan(10);
});
