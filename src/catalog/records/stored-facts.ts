import type { Facts, Frame } from "../../model/facts.ts";

/** What a record keeps of a text's facts: no line of source, and of secrets only that there is one. */
export function toStoredFacts(facts: Facts): Facts {
  return {
    ...facts,
    crashes: facts.crashes.map((crash) => ({
      ...crash,
      site: crash.site && withoutStatement(crash.site),
      culprit: crash.culprit && withoutStatement(crash.culprit),
      frames: crash.frames.map(withoutStatement),
    })),
    secrets: [],
    ...(facts.secrets.length > 0 && { hasSecret: true }),
  };
}

function withoutStatement({ statement: _statement, ...frame }: Frame): Frame {
  return frame;
}
