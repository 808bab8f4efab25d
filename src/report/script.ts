import * as bugRow from "./page/bug-row.ts";
import * as chartControl from "./page/chart-control.ts";
import * as dom from "./page/dom.ts";
import * as issueRows from "./page/issue-rows.ts";
import * as lists from "./page/lists.ts";
import * as pager from "./page/pager.ts";
import * as search from "./page/search.ts";
import * as start from "./page/start.ts";
import * as view from "./page/view.ts";
import * as words from "./page/words.ts";

/**
 * The page's script: the source of every function in `page/`, as the compiler left it. That keeps the script typed and
 * linted with no build step of its own, at the price of three rules for that folder. Its files hold only types and
 * function declarations; they export every function; and from outside the folder they import only types.
 */
export function pageScript(): string {
  const files = [bugRow, chartControl, dom, issueRows, lists, pager, search, start, view, words];
  const functions = files.flatMap((file) => Object.values(file));
  // A bundler may have renamed it.
  return `"use strict";{\n${functions.join("\n")}\n${start.startPage.name}();\n}`;
}
