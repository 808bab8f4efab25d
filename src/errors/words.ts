import { withoutData } from "../text/words.ts";

const MOST_WORDS = 40;
const LONGEST_TEXT = 240;

// Sample: , RequestID: 7f3c1d52-90ab, or: HostID: aGk/+x=, or: client-trace-id = 0a1b
const REQUEST_ID =
  /[,;]? ?\(?\b(?:[a-z]{1,12}-){0,3}(?:extended ?)?(?:request|host|trace|tracking|correlation|activity|operation)[ _-]?id"? ?[:=] ?"?[\w+/=:-]*"?\)?/gi;
// Sample: the field in: Value 'x' at 'deck.1.ramp' failed, or: `sku_name` must be set
const QUOTED_FIELD =
  /(?<=\b(?:at|field|parameter|attribute|argument|property|setting):? )\\?["'](?<named>[a-z][\w.[\]]{0,200})\\?["']|`(?<code>[a-z][\w.]{0,200})`|["'](?<snake>[a-z]+(?:[_.][a-z\d]+){0,9}_[a-z]+)["']/gi;
// Sample: 'NoncurrentDays' must be positive
const QUOTED_MEMBER = /'(?<member>(?:[A-Z][a-z]{1,30}){1,8})'/g;
// Sample: Valid values are: a, b, c. Such lists grow with time.
const ALLOWED_LIST =
  /\b(?:(?:valid|allowed|supported|possible|available|accepted) \w+(?: are| include|:)|one of\b|enum value set).*/i;
// Sample: the [0] and ["a"] of rule[0].tags["a"], or the .0 of rule.0.name
const INDEX = /\[(?:"[^"]*"|[^\]])*\]|\.\d+(?=\.|$)/g;
// Sample: the marks around (a word),
const MARKS = /^\W+|\W+$/g;
// Sample: can't, TideWindow, deck.ramp_angle or ipv6, but not prod-media, us-east-1 or a/path
const WORD = /^(?:ipv[46]|[a-z_.'])+$/i;
// Sample: the start of: Error creating Ferry Dock (main): all lanes must name a ramp
const ACTION =
  /^(?:error:? |failed |failure )?(?:while |when )?(?:(?:unable|failed) to |could not )?(?:creat|updat|delet|read|retriev|wait|modify|put|list|get|describ)(?:e|t?ing)?\b(?:"[^"]*"|\([^()]*\)|[^:"(]|"(?![^"]*")|\((?![^()]*\)))*(?:: ?|$)/i;

/** Drops what the program was doing, which stands before many different messages. */
export function withoutAction(message: string): string {
  return message.replace(ACTION, "");
}

export function withoutIndexes(path: string): string {
  return path.replace(INDEX, "");
}

/** The words of a message that every reporter of it sees: field names stay, and ids, names and values go. */
export function tellingWords(message: string): string[] {
  const text = message
    .replace(REQUEST_ID, "")
    .replace(QUOTED_FIELD, "$<named>$<code>$<snake>")
    .replace(QUOTED_MEMBER, "$<member>");
  return withoutData(text.replace(ALLOWED_LIST, ""))
    .split(/\s+/)
    .map((word) => withoutIndexes(word.replace(MARKS, "")).toLowerCase())
    .filter((word) => WORD.test(word))
    .slice(0, MOST_WORDS);
}

/** A message as a comment may show it: short, and with no request id. */
export function shortText(message: string): string {
  const text = message.replace(REQUEST_ID, "").trim();
  const characters = [...text];
  return characters.length > LONGEST_TEXT ? `${characters.slice(0, LONGEST_TEXT - 1).join("")}…` : text;
}
