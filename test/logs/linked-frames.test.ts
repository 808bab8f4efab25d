import { expect, test } from "@jest/globals";
import { stripMarkup } from "../../src/logs/lines/markup.ts";

test.each([
  ["[example.com/a.f(..](http://example.com/a.f(..).)", "example.com/a.f(.."],
  ["[example.com/a.(*T).f(0x1](http://example.com/a.(*T).f(0x1), 0x2)", "example.com/a.(*T).f(0x1, 0x2)"],
  ["(see [the log](https://example.com/log))", "(see the log)"],
])("a mail client's link with brackets in its address is undone: %s", (line, text) => {
  expect(stripMarkup(line)).toBe(text);
});
