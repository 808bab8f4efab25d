// Starts the longest files first, so that no worker is left alone with one at the end. Jest does that by itself only
// once it has times from an earlier run, which CI never has.
import { relative, sep } from "node:path";
import Sequencer from "@jest/test-sequencer";

const FIRST = ["test/e2e/faults", "test/cli/", "test/e2e/"];

function rank({ context, path }) {
  const file = relative(context.config.rootDir, path).replaceAll(sep, "/");
  const index = FIRST.findIndex((start) => file.startsWith(start));
  return index === -1 ? FIRST.length : index;
}

export default class extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((a, b) => rank(a) - rank(b));
  }
}
