import { expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { errorKey } from "../../src/errors/key.ts";

test.each([
  ["--from and --since cannot be used together", false],
  ["Option '--out' requires an argument.", false],
  ["you must specify at least one ledger file to import", false],
  ["no ledger found in the current directory, run ledgerly init first", false],
  ["Invalid value for '-e': 'x' is not one of 'csv', 'json'", false],
  ["the closing balance of a re-imported ledger differs from its rows", true],
])("whether a program's own error %j can name a bug: %s", (message, hasKey) => {
  expect(analyzeText(`Error: ${message}\n`).errors.map((error) => errorKey(error) !== null)).toEqual([hasKey]);
});
