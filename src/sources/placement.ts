const LOOK_BACK = 1000;

// Sample: the `[crash.pdf](` before a link's address
const LINK_OPENING = /\[(?<label>[^[\]\n]*)\]\(<?$/;
// Sample: ### Debug Output   **Logs**   <summary>Stack trace</summary>
const HEADING = /^(?:#{1,6} .*|\*\*.*\*\*:?|.*<summary>.*)$/;
// Sample: the `</summary>` of a heading
const TAG = /<\/?\w+>/g;
// Sample: Relevant log output   Here is the log:   The logs are attached.   ### Panic
const ENDS_WITH_LOG =
  /(?:\b(?:logs?|(?:stack|back)?trace(?:back)?s?|(?:log|debug|panic|crash|error|console|terminal|full) output)|^\W*(?:output|panic|crash))(?:\W+(?:files?|is|are|attached|here|below|in|as|see|if any|optional))*\W*$/i;

/** Whether the link at `offset` is offered as a log: by its label, the words that lead to it, or its section's heading. */
export function isPlacedAsLog(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - LOOK_BACK), offset);
  const opening = LINK_OPENING.exec(before);
  const lines = before
    .slice(0, opening?.index)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const places = [opening?.groups?.label, lines.at(-1), lines.findLast((line) => HEADING.test(line))];
  return places.some((words) => words && ENDS_WITH_LOG.test(words.slice(-100).replace(TAG, "")));
}
