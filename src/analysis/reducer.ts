import { cleanLine } from "../logs/lines/clean.ts";
import type { Line } from "../logs/lines/line.ts";
import { LineSelector, lineNumbering } from "../logs/lines/select.ts";
import { SecretScanner } from "../logs/secrets/scanner.ts";
import { CAPS } from "../model/caps.ts";
import type { Facts, Sign } from "../model/facts.ts";
import { distinctCrashes } from "./distinct-crashes.ts";
import { distinctSigns, withContext } from "./merge.ts";
import { sanitize } from "./sanitize.ts";
import { VersionFindings } from "./terraform/claims.ts";
import { CommentFilter } from "./terraform/comments.ts";
import { CrashReader } from "./terraform/crashes.ts";
import { ErrorReader } from "./terraform/errors.ts";
import { isListing, readOutput } from "./terraform/output.ts";
import { ProseReader } from "./terraform/prose.ts";
import { RunReader } from "./terraform/run.ts";
import { signIn, signOfError } from "./terraform/signs.ts";
import { TRIGGERS } from "./terraform/triggers.ts";

/** Far more than any fact keeps of a line, so that a secret which this cuts in two is never among what is kept. */
const LONGEST_LINE = 16 * 1024;

/** Reduces one text to its facts, a run of lines at a time, in memory that does not grow with the text. */
export class FactsReducer {
  readonly #selector: LineSelector;
  readonly #secrets = new SecretScanner();
  readonly #comments = new CommentFilter();
  readonly #claims = new VersionFindings();
  readonly #run = new RunReader(this.#claims);
  readonly #prose = new ProseReader(this.#claims);
  readonly #crashes = new CrashReader(this.#claims, this.#run);
  readonly #errors = new ErrorReader();
  #signs: Sign[] = [];
  #isListing = false;

  /** The first `headLines` lines may be prose. The rest is taken for a log, and skimmed. */
  constructor(headLines: number) {
    this.#selector = new LineSelector(TRIGGERS, headLines, this);
  }

  /** Takes the next run of whole lines. */
  push(text: string): void {
    this.#secrets.scan(text, lineNumbering(text, this.#selector.count + 1));
    this.#selector.push(text);
  }

  get wantsNextLine(): boolean {
    return (
      this.#isListing ||
      this.#crashes.wantsNextLine ||
      this.#errors.wantsNextLine ||
      (this.#selector.isInHead && this.#prose.wantsNextLine)
    );
  }

  /** Takes a line that the selector picked out. */
  read(raw: string, number: number): void {
    for (const line of cleanLine(raw, number)) {
      line.text = line.text.slice(0, LONGEST_LINE);
      // A stack counts even inside a template's comment, where reporters sometimes paste it by mistake.
      this.#crashes.read(line);
      const mayBeProse = this.#selector.isInHead && line.level === null;
      this.#readVisible(mayBeProse ? { ...line, text: this.#comments.visible(line.text) } : line);
    }
  }

  #readVisible(line: Line): void {
    this.#errors.read(line);
    this.#run.read(line);
    readOutput(line, this.#claims);
    this.#isListing = isListing(line);
    if (this.#selector.isInHead) this.#prose.read(line);
    const sign = signIn(line);
    if (sign) this.#signs = distinctSigns([...this.#signs, sign]);
  }

  finish(): Facts {
    const crashes = distinctCrashes(this.#crashes.finish());
    const errors = this.#errors.finish();
    const run = this.#run.finish();
    for (const { resourceType } of errors) if (resourceType) this.#claims.resourceType(resourceType);
    const facts: Facts = {
      ...this.#claims.conclude(),
      ...run,
      resourceTypes: [...this.#claims.resourceTypes],
      crashes,
      errors,
      signs: distinctSigns([...this.#signs, ...errors.flatMap((error) => signOfError(error) ?? [])]),
      secrets: this.#secrets.found.slice(0, CAPS.secrets),
      lineCount: this.#selector.count,
    };
    facts.crashes = crashes.map((crash) => withContext(crash, facts));
    return sanitize(facts, (text) => this.#secrets.redact(text));
  }
}
