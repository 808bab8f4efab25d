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
])("a megabyte of %j is got through", (unit) => {
  const text = `${unit.repeat(1e6 / unit.length)}\nAuthorization: Bearer ${KEY}`;
  const scanner = new SecretScanner();
  scanner.scan(`${text}\n`, () => 1);
  expect(scanner.redact(text)).not.toContain(KEY);
});
