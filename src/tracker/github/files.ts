import * as z from "zod";
import { decodeText } from "../../text/decode.ts";
import type { Answer, Call } from "./client.ts";
import { isGone, nullIf } from "./errors.ts";

/** The default, JSON form holds no content for a file over 1 MB; this one serves up to 100 MB. */
const RAW = "application/vnd.github.raw+json";

const wrappedShape = z.object({ encoding: z.string(), content: z.string(), sha: z.string().optional() });
const directoryShape = z.array(z.object({ path: z.string(), sha: z.string(), type: z.string() }));

/** Reads a text file through `send`, which takes paths below one repository's. Null if there is no such file. */
export async function readContents(
  send: (call: Call) => Promise<Answer>,
  path: string,
  ref?: string,
): Promise<string | null> {
  const segments = path.split("/").filter((segment) => segment !== "");
  if (segments.includes("..")) return null;
  const query = ref === undefined ? "" : `?ref=${encodeURIComponent(ref)}`;
  const url = `/contents/${segments.map(encodeURIComponent).join("/")}${query}`;
  const answer = await nullIf(send({ url, accept: RAW }), isGone);
  if (answer === null) return null;
  if (!String(answer.headers["content-type"]).startsWith("application/json")) return answer.text;

  // Some servers answer in the JSON form whatever was asked.
  const { json } = answer;
  if (directoryShape.safeParse(json).success) return null;
  let wrapped = wrappedShape.safeParse(json).data;
  if (wrapped?.encoding === "none" && wrapped.sha) {
    wrapped = (await send({ url: `/git/blobs/${encodeURIComponent(wrapped.sha)}` })).as(wrappedShape);
  }
  if (!wrapped) return answer.text;
  return wrapped.encoding === "base64" ? decodeText(Buffer.from(wrapped.content, "base64")) : wrapped.content;
}
