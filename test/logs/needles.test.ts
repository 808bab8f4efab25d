import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { NeedleFinder } from "../../src/logs/needles.ts";

function plainSearch(text: string, needles: string[]): number[] {
  return Array.from(text, (_, index) => index).filter((index) =>
    needles.some((needle) => text.startsWith(needle, index)),
  );
}

test.each([
  [["panic: ", "Error: ", "[running"], ["panic: boom"]],
  [["ghp_a", "token"], ["⎯⎯⎯⎯⎯"]],
  [["hello", "world!"], []],
])("%j and %j are found wherever a plain search finds them", (first, second) => {
  const finder = new NeedleFinder({ needles: first }, { needles: second });
  const piece = fc.oneof(fc.constantFrom(...first, ...second, "pan", "│", "PANIC: "), fc.string({ maxLength: 3 }));
  // The leads put the text across the edge of the finder's window.
  const lead = fc.oneof(fc.nat(4), fc.integer({ min: 65_500, max: 65_540 }));
  const property = fc.property(lead, fc.array(piece), (length, pieces) => {
    const tail = pieces.join("");
    const expected = [first, second].map((needles) => plainSearch(tail, needles).map((start) => start + length));
    expect(finder.find(" ".repeat(length) + tail)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("case is ignored only in the sets that ask for it", () => {
  const finder = new NeedleFinder({ needles: ["token"], ignoresCase: true }, { needles: ["Token"] });
  expect(finder.find("Token TOKEN taken")).toEqual([[0, 6], [0]]);
});

test("a needle that could slip between two samples is refused", () => {
  expect(() => new NeedleFinder({ needles: ["ghp_"] })).toThrow('"ghp_" is too short to search for.');
});
