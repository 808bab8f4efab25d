import { expect, test } from "@jest/globals";
import { SecretScanner } from "../../src/logs/secrets/scanner.ts";

const KEY = "Zk3Qw9Lm2Xv7Rb5Tn8Yc1Hd4Js6Pf0Ga";

test.each([
  'password="',
  "-eyJ",
  "://a:",
  "token: 'a ",
  "BEGIN PRIVATE KEY ",
  "C:\\Users\\a ",
  "W",
  "@",
  "a:@",
  "curl -u ",
  "token=",
  "pass",
  "pwd={",
  "pwd=[",
  "pwd=Some(",
  "pwd: a ",
  "pwd=a(",
  '{"value":"a","name":"pwd',
  "<pwd>",
  "'pwd', ",
  "pwd \\",
  "cookie:a=",
  "a@a.",
  "a%40",
  "/home",
  "/src/home/a",
  "\\",
  "\\users",
  "%2Fhome%2F",
  "a:b c ",
  "a.",
])("a megabyte of %j is got through", (unit) => {
  const text = `${unit.repeat(1e6 / unit.length)}\nAuthorization: Bearer ${KEY}`;
  const scanner = new SecretScanner();
  scanner.scan(`${text}\n`, () => 1);
  expect(scanner.redact(text)).not.toContain(KEY);
});
