import { expect, jest, test } from "@jest/globals";
import { Progress } from "../../src/cli/output/progress.ts";

test.each([
  ["has not moved", 1000, 0, "unknown time left"],
  ["has only just begun", 0, 0, "unknown time left"],
  ["is half-way", 4000, 50, "4s left"],
  ["needs nearly two minutes", 118_000, 50, "2m0s left"],
  ["needs nearly two hours", 7_190_000, 50, "2h0m left"],
])("a bar that %s says so in words", (_name, ms, done, expected) => {
  jest.useFakeTimers();
  const write = jest.spyOn(process.stderr, "write").mockReturnValue(true);
  const progress = new Progress();
  progress.show("Issues", 0, 100);
  jest.advanceTimersByTime(ms);
  progress.show("Issues", done, 100);
  progress.stop();
  const shown = write.mock.calls.join("");
  write.mockRestore();
  jest.useRealTimers();
  expect(shown).toContain(expected);
  expect(shown).not.toMatch(/NF|LL|NaN|Infinity/);
});
