import { ERROR_TRIGGERS, ErrorReader } from "../errors/reader.ts";
import { LANGUAGES } from "../languages/index.ts";
import { LineCleaner } from "../logs/lines/clean.ts";
import { LineSelector, lineNumbering } from "../logs/lines/select.ts";
import { compileTriggers } from "../logs/lines/triggers.ts";
import { NeedleFinder } from "../logs/needles.ts";
import { SECRET_NEEDLES } from "../logs/secrets/candidates.ts";
import { SecretScanner } from "../logs/secrets/scanner.ts";
import { CAPS } from "../model/caps.ts";
import { distinctErrors, emptyFacts, type Facts } from "../model/facts.ts";
import { PROJECTS, projects } from "../projects/index.ts";
import { CommentFilter } from "../text/html-comments.ts";
import { CrashCollector } from "./crash-collector.ts";
import { FEATURE_REQUEST_TRIGGERS, isFeatureRequestHeading } from "./feature-request.ts";
import { withContext } from "./merge.ts";
import { sanitize } from "./sanitize.ts";
import { showsFailure, UNKNOWN_FAILURE_TRIGGERS } from "./unknown-failure.ts";

/** Far more than any fact keeps of a line, so that a secret which this cuts in two is never among what is kept. */
const LONGEST_LINE = 16 * 1024;

const TRIGGERS = compileTriggers([
  ...[...LANGUAGES, ...PROJECTS].flatMap(({ triggers }) => triggers ?? []),
  ERROR_TRIGGERS,
  UNKNOWN_FAILURE_TRIGGERS,
  FEATURE_REQUEST_TRIGGERS,
  // The comment filter must see every line on which an HTML comment starts or ends.
  { literals: [], prose: /<!--|-->/ },
]);

/** One search serves both, since it is most of the time that a long log takes. */
const NEEDLES = new NeedleFinder(TRIGGERS.body, SECRET_NEEDLES);

export const CLEANER = new LineCleaner([...LANGUAGES, ...PROJECTS].flatMap(({ packing }) => packing ?? []));

/** Reduces one text to its facts, a run of lines at a time, in memory that does not grow with the text. */
export class FactsReducer {
  readonly #selector: LineSelector;
  readonly #secrets = new SecretScanner();
  readonly #comments = new CommentFilter();
  readonly #errors = new ErrorReader(projects.errorForms);
  readonly #projects = PROJECTS.flatMap((project) => project.createReader?.() ?? []);
  readonly #crashes = new CrashCollector(this.#projects);
  #showsFailure = false;
  #isFeatureRequest = false;

  /** The first `headLines` lines may be prose. The rest is taken for a log, and skimmed. */
  constructor(headLines: number) {
    this.#selector = new LineSelector(TRIGGERS, headLines, this);
  }

  /** Takes the next run of whole lines. */
  push(text: string): void {
    const [triggers, secrets] = NEEDLES.find(text);
    this.#secrets.scan(text, lineNumbering(text, this.#selector.count + 1), secrets);
    this.#selector.push(text, triggers);
  }

  get wantsNextLine(): boolean {
    const { isInHead } = this.#selector;
    return (
      this.#crashes.wantsNextLine ||
      this.#errors.wantsNextLine ||
      this.#projects.some((reader) => reader.wantsNextLine(isInHead))
    );
  }

  /** Takes a line that the selector picked out. */
  read(raw: string, number: number): void {
    const { isInHead } = this.#selector;
    const lines = CLEANER.clean(raw, number);
    for (const line of lines) {
      line.text = line.text.slice(0, LONGEST_LINE);
      // A stack counts even inside a template's comment, where reporters sometimes paste it by mistake.
      this.#crashes.read(line);
      const visible = isInHead && line.level === null ? { ...line, text: this.#comments.visible(line.text) } : line;
      this.#errors.read(visible);
      for (const reader of this.#projects) reader.read(visible, isInHead);
      this.#isFeatureRequest ||= isInHead && isFeatureRequestHeading(visible.text);
      if (visible.text !== "") this.#showsFailure ||= showsFailure(line === lines[0] ? raw : line.text);
    }
  }

  finish(): Facts {
    const { crashes, moreCrashes } = this.#crashes.finish(this.#isFeatureRequest);
    const read = this.#errors.finish();
    const errors = distinctErrors(read.map(({ error }) => error));
    const facts: Facts = { ...emptyFacts(), errors, secrets: this.#secrets.found.slice(0, CAPS.secrets) };
    // Where two projects give the same fact, the earlier in the list knows better.
    for (const reader of this.#projects.toReversed()) Object.assign(facts, reader.finish(read));
    facts.crashes = crashes.map((crash) => withContext(crash, facts));
    if (moreCrashes) facts.moreCrashes = moreCrashes;
    // Beside a failure that was understood, such lines are nearly always part of it.
    const isUnderstood = [crashes, facts.errors, facts.signs].some((found) => found.length > 0);
    if (this.#showsFailure && !isUnderstood) facts.hasUnknownFailure = true;
    facts.lineCount = this.#selector.count;
    return sanitize(facts, (text) => this.#secrets.redact(text));
  }
}
