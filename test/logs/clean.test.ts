import { expect, test } from "@jest/globals";
import { CLEANER } from "../../src/analysis/reducer.ts";

test.each([
  [
    "2020/01/02 03:04:05 [DEBUG] plugin: terraform: aws-provider (internal) TEXT",
    { logger: "terraform", level: "DEBUG" },
  ],
  [
    "2020-01-02T03:04:05.678+0100 [INFO]  provider.terraform-provider-a_v1.2.3_x5.exe: TEXT",
    { logger: "terraform-provider-a_v1.2.3_x5.exe" },
  ],
  [
    '{"@level":"debug","@message":"TEXT","@module":"provider.terraform-provider-a"}',
    { logger: "terraform-provider-a", level: "DEBUG" },
  ],
  ["2024-01-02T03:04:05.1234567Z 19:02:47.118 STDERR [a/b] tofu: \x1b[31m│\x1b[0m TEXT", { boxed: true, level: null }],
  ["build\tRun plan\t2024-01-02T03:04:05.1234567Z TEXT", {}],
  ["2024-01-02T03:04:05.123456Z 01E TEXT", {}],
  ["time=2024-01-02T03:04:05Z level=error prefix=[a] msg=TEXT", {}],
  ["TestVpc 2024-01-02T03:04:05Z logger.go:66: TEXT", {}],
  ["#12 3.456 TEXT", {}],
  ["> > TEXT", {}],
  ["| TEXT | |", { boxed: false }],
  ["^[[1m[31mTEXT\ufffd[0m", {}],
  ["<pre>&#84;[EX](https://example.com/#step:1)T</pre>", {}],
])("%j is its text", (raw, rest) => {
  expect(CLEANER.clean(raw, 3)).toMatchObject([{ number: 3, text: "TEXT", ...rest }]);
});

test.each(["goroutine 1 [select, 3 minutes]:", "terraform: not found", "waited [10m0s]", "[1]: https://example.com"])(
  "%j is left alone",
  (text) => {
    expect(CLEANER.clean(text, 1)).toMatchObject([{ text }]);
  },
);

test.each([
  "no “tea” isn’t known",
  "â”‚ no “tea” isn’t known",
  JSON.stringify({ "@level": "debug", "@message": "no “tea” isn’t known" }),
  JSON.stringify({ log: JSON.stringify({ "@message": "â”‚ no “tea” isn’t known" }) }),
])("%j has its quotes straightened, once it is unwrapped", (raw) => {
  expect(CLEANER.clean(raw, 1)).toMatchObject([{ text: `no "tea" isn't known` }]);
});
