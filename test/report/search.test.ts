import { expect, test } from "@jest/globals";
import { parseQuery } from "../../src/report/page/search.ts";

test.each([
  ['  File "/app/octo/load.py", line 12, in parse', "load.parse\tload.py:12"],
  ["\tat com.octo.Loader.parse(Loader.java:12)", "loader.parse\tloader.java:12"],
  ["    at async Loader.parse (C:\\app\\load.js:12:3)", "loader.parse\tload.js:12"],
  ["      at ./src/load.rs:12:3", "load::parse\tload.rs:12"],
])("the frame %j finds its row, and no other line", (frame, row) => {
  const finds = (text: string) => parseQuery(frame, "").every((term) => term(text));
  expect([finds(row), finds(`${row}7`)]).toEqual([true, false]);
});
