// How a comment names the place of a crash.
import { expect, test } from "@jest/globals";
import { frameName, stackRows } from "../../src/triage/wording/crash.ts";
import { crashIn, panic } from "../analysis/reports.ts";

test.each([
  ["ui.(*table).draw", panic("boom", "example.com/shop/ui.(*table).draw")],
  [
    "ui.(*table).(example.com/shop/ui.add)-fm",
    panic("boom", "example.com/shop/ui.(*table).(example.com/shop/ui.add)-fm"),
  ],
  ["total", "TypeError: boom\n    at total (/app/cart.js:41:7)\n    at /app/shop.js:9:1"],
  ["cart.js:41", "TypeError: boom\n    at /app/cart.js:41:7\n    at /app/shop.js:9:1"],
  ["cart.js:41", "TypeError: boom\n    at Object.<anonymous> (/app/cart.js:41:7)\n    at /app/shop.js:9:1"],
  ["cart.py:41", 'Traceback (most recent call last):\n  File "cart.py", line 41, in <module>\nKeyError: 1'],
  [
    "Cart.<init>",
    "java.lang.NullPointerException\n\tat org.shop.Cart.<init>(Cart.java:41)\n\tat org.shop.App.run(App.java:9)",
  ],
])("the top frame is called %s", (name, text) => {
  const crash = crashIn(text);
  expect(frameName(crash, crash.frames[0])).toBe(name);
});

test("a panic with no backtrace shows its place once", () => {
  expect(stackRows(crashIn("thread 'main' panicked at src/chart.rs:27:5:\ntide table is empty"))).toEqual([
    "chart.rs:27",
  ]);
});
