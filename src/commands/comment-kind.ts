import { isBotsText } from "../triage/own-comments.ts";
import { commandLines } from "./lines.ts";

/** What a comment is to the bot, from the webhook alone. Other bots' comments may bring logs, but never commands. */
export function kindOfComment(body: string, isByBot: boolean): "own" | "command" | "other" {
  if (isBotsText(body, isByBot)) return "own";
  return !isByBot && commandLines(body).length > 0 ? "command" : "other";
}
