// The one way from a link or a file to facts, for the bot, the command line and the library.
import { type AnalyzedFile, type AnalyzeOptions, analyzeFile } from "../../analysis/analyze.ts";
import { isUnread, type RawFile, type Unread } from "../../logs/file.ts";
import { isOtherDocument } from "../../sources/file-names.ts";
import type { LogLink } from "../../sources/links.ts";
import type { SourceOptions } from "../../sources/open.ts";

export interface SourceContents {
  files: AnalyzedFile[];
  unread: Unread[];
  /** False if nothing arrived at all, which is different from a file that holds nothing readable. */
  hadBytes: boolean;
}

export async function readSource(
  source: LogLink | RawFile,
  options: SourceOptions & AnalyzeOptions,
): Promise<SourceContents> {
  const contents: SourceContents = { files: [], unread: [], hadBytes: false };
  async function* watched(bytes: RawFile["bytes"]): RawFile["bytes"] {
    for await (const chunk of bytes) {
      contents.hadBytes = true;
      yield chunk;
    }
  }
  // The downloader loads on demand, since a local file does not need it and start-up time counts.
  const opened = "bytes" in source ? [source] : (await import("../../sources/open.ts")).openLink(source, options);
  for await (const file of opened) {
    for await (const item of isUnread(file) ? [file] : analyzeFile({ ...file, bytes: watched(file.bytes) }, options)) {
      if (isUnread(item)) contents.unread.push(item);
      else contents.files.push(item);
    }
  }
  // A gist or an archive of nothing but documents is no failure, unless something says that they are logs.
  const mayHoldNoLog = "target" in source && source.isPlacedAsLog === false && contents.files.length === 0;
  return mayHoldNoLog
    ? { ...contents, unread: contents.unread.filter((gap) => !isOtherDocument(gap.source)) }
    : contents;
}
