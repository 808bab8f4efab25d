import type { RepositoryName } from "../../tracker/tracker.ts";
import { normalizeVersion } from "../versions.ts";
import { parseReference, REFERENCE } from "./references.ts";
import { sentencesIn } from "./sentences.ts";

export interface FixRemarks {
  /** A promise says where the fix will or should be, and can turn out wrong. Only some say that it is yet to come. */
  versions: { version: string; promise: boolean; isUpcoming: boolean }[];
  pullRequests: number[];
}

// Most comments have none of these, and need no parsing: "Fixed in 1.9.8"
const KEYWORD = /fix|releas|resolv|address|ship|land|includ|availab|backport|will be|closed (?:by|via)/i;

// v1.10.0-beta1, but neither 1.9.x nor 10.0.0.1
const VERSION = String.raw`v?\d{1,4}\.\d{1,4}(?:\.\d{1,4})?(?:-(?:alpha|beta|rc)\.?\d{0,8})?(?!\.?\w)`;
// fixed in
const AS_FIXED = "(?:fixed|resolved|addressed|released|shipped|backported)(?: by (?:pr )?#\\d{1,9},?)?";
// the fix is included in
const AS_DELIVERED = "(?<delivered>landed|lands?|ships?|release|included|available|out|be|is|part)";
// will be in the next release, v2.1.0 and v2.0.4 of the provider
const VERSION_REMARK = new RegExp(
  `\\b(?:${AS_FIXED}|${AS_DELIVERED}) (?:in|with|since|as of|as part of|to|of) (?<product>(?:[a-z][\\w'-]{0,40}[,:]? \\(?){0,6}?)` +
    `(?<versions>${VERSION}(?:(?:,|,? and|,? &|,? and in) ${VERSION}){0,5})(?: of (?<owner>(?:the )?[\\w-]{1,40}(?: [\\w-]{1,40})?? provider|(?:the )?[\\w-]{1,40}))?`,
  "g",
);
// 1.9.8
const ONE_VERSION = new RegExp(VERSION, "g");
// fixed by PR #16637
const PULL_REQUEST_REMARK = new RegExp(
  `\\b(?:fixed|resolved|addressed|closed|fix (?:was |has been |is )?merged) (?:by|in|via|with) (?:pr |pull request )?${REFERENCE}`,
  "gi",
);

// I don't think this was fixed in 1.9.8
const DENIAL_OR_DOUBT =
  /n't\b|\b(?:not|never|cannot|if|whether|unless|maybe|may|might|could|possibly|perhaps|probably|likely|supposedly|supposed|thought|partially|partly|similar|related|another|different|other|workaround)\b/;
// This was fixed in 1.2.0 but came back.
const UNDONE = /\b(?:but|though|however)\b.{0,60}\b(?:still|again|back|revert|regress|reintroduc)/;
// This will be released in v2.1
const UPCOMING = /'ll\b|\b(?:will|going to|to be|planned|scheduled|upcoming|next)\b/;
// This should be resolved in the latest SDK 1.25.1
const EXPECTATION = /\b(?:should|expect|expected|hope|hopefully|think|believe|seems?|appears?|looks)\b/;
// The fix is available in v2.1
const FIX_AS_SUBJECT = /\b(?:fix|fixes|fixed|patch|change|merged|pr)\b|\b(?:this|it|which)(?: will|'ll| should)\b/;
// The bug was released in 1.2.0
const BUG_AS_SUBJECT =
  /\b(?:bug|regression) (?:was|is) (?:first )?(?:released|shipped)\b|\b(?:introduced|caused|broke)\b/;
// A crash like this was fixed in 1.2.0; #123 was fixed in 1.2.0; The SDK bug is fixed in v2.10.1
const OTHER_SUBJECT =
  /\blike this\b|(?<!of |as |by |in |pr |via |with )#\d{1,9} (?:was|is|has been) $|\b(?:sdk|upstream|library|dependency)\b/;
// This is a core bug, fixed in 1.5.3
const CORE_AS_SUBJECT = /\bcore\b/;
// This resource was released in v3.60.0
const FEATURE_AS_SUBJECT =
  /\b(?:resource|data source|feature|argument|attribute|support|option|flag)s? (?:was|were|is|has been|have been) (?:first |only )?(?:released|shipped)\b/;
// I could not reproduce it, because this was fixed in 1.2.0
const CLAUSE_BREAK = /;| --? |, (?:but|so|and|as)\b|\b(?:because|since)\b/;
// terraform-provider-aws
const WORD = /[a-z0-9]+/g;

/** Words around a version that name no product. */
const FILLER = new Set(
  `the a our this both version versions release releases tag next upcoming latest newest current recent recently just new
  released patch minor major stable which will be is`.split(/\s+/),
);
const TOOLS = new Set(["terraform", "opentofu", "core", "cli"]);

/**
 * The fix versions and fixing pull requests that a comment states. With `repository`, those of other products and
 * repositories are left out, such as "fixed in Terraform 1.2" said of a provider's issue.
 */
export function fixRemarksIn(text: string, repository?: RepositoryName): FixRemarks {
  const versions = new Map<string, FixRemarks["versions"][number]>();
  const pullRequests = new Set<number>();
  const sentences = KEYWORD.test(text) ? sentencesIn(text) : [];
  for (const sentence of sentences.filter((each) => !each.includes("?") && !UNDONE.test(each))) {
    for (const remark of versionsIn(sentence, repository)) {
      if (versions.get(remark.version)?.promise !== false) versions.set(remark.version, remark);
    }
    for (const match of sentence.matchAll(PULL_REQUEST_REMARK)) {
      const target = parseReference(match);
      const isHere = !target.repository || !repository || target.repository.name === repository.name.toLowerCase();
      if (isHere && !DENIAL_OR_DOUBT.test(clauseBefore(sentence, match))) pullRequests.add(target.number);
    }
  }
  return {
    versions: [...versions.values()],
    pullRequests: [...pullRequests],
  };
}

function* versionsIn(sentence: string, repository?: RepositoryName): Iterable<FixRemarks["versions"][number]> {
  for (const match of sentence.matchAll(VERSION_REMARK)) {
    const { delivered, product = "", owner = "", versions = "" } = match.groups ?? {};
    const claim = clauseBefore(sentence, match) + match[0];
    if (DENIAL_OR_DOUBT.test(claim) || BUG_AS_SUBJECT.test(claim)) continue;
    if (FEATURE_AS_SUBJECT.test(claim) || isAboutOtherCode(clauseBefore(sentence, match), repository)) continue;
    // "Available in 1.2" is said of features too.
    if (delivered && !FIX_AS_SUBJECT.test(sentence.slice(0, match.index))) continue;
    if (!isOwnProduct(`${product} ${owner}`, repository)) continue;
    const isUpcoming = UPCOMING.test(claim);
    for (const written of versions.match(ONE_VERSION) ?? []) {
      const version = normalizeVersion(written);
      if (version) yield { version, promise: isUpcoming || EXPECTATION.test(claim), isUpcoming };
    }
  }
}

function isAboutOtherCode(clause: string, repository?: RepositoryName): boolean {
  const name = repository?.name.toLowerCase() ?? "";
  const subject =
    OTHER_SUBJECT.exec(clause)?.[0] ?? (name.includes("-provider-") ? CORE_AS_SUBJECT.exec(clause)?.[0] : null);
  return Boolean(subject && !name.includes(subject));
}

function clauseBefore(sentence: string, match: RegExpExecArray): string {
  return sentence.slice(0, match.index).split(CLAUSE_BREAK).at(-1) ?? "";
}

function isOwnProduct(description: string, repository?: RepositoryName): boolean {
  const words = (description.match(WORD) ?? []).filter((word) => !FILLER.has(word));
  if (words.length === 0) return true;
  const namesTool = words.every((word) => TOOLS.has(word));
  if (!repository) return namesTool || words.includes("provider");

  const ownWords: string[] = repository.name.toLowerCase().match(WORD) ?? [];
  // "Terraform 1.2" and "Go 1.21" are not versions of terraform-provider-aws and sdk-go.
  if (namesTool || words.join() === "go") return ownWords.every((word) => words.includes(word));
  // A provider's name in prose is often not its repository's: "Azure Provider" for terraform-provider-azurerm.
  return words.every((word) => word === "cloud" || ownWords.some((own) => own.startsWith(word)));
}
