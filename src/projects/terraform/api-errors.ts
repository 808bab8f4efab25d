import type { LoggedError } from "../../model/facts.ts";

/** A cloud API's refusal. A part that the form does not show is empty. */
export interface ApiError {
  operation: string;
  code: string;
  message: string;
  /** Google's word for the cause, such as `badRequest`. */
  reason: string;
}

const CODE = String.raw`(?<code>[A-Z][\w.]{2,100})`;
const QUOTED_MESSAGE = String.raw`"(?<message>(?:\\.|[^"\\])*)`;

const FORMS: readonly RegExp[] = [
  // Sample: operation error Ferry: UpdateDock, https response error StatusCode: 400, RequestID: 1b, api error InvalidRequest: Ramp needs a deck
  String.raw`operation error [\w -]{1,60}: (?<operation>\w+), (?:.{0,400}?, )??(?:api error )?(?!RequestID|HostID|StatusCode)${CODE}:(?: (?<message>.*)|$)`,
  // Sample: Original Error: Code="WickTooLong" Message="Trim the wick.", or: Code: "WickTooLong" Message: "Trim the wick."
  String.raw`Code(?:=|: )"(?<code>[\w.]*)" Message(?:=|: )${QUOTED_MESSAGE}`,
  // Sample: unexpected status 400 with response: {"error":{"code":"WickTooLong","message":"Trim the wick."}}
  `"code": ?"${CODE}", ?"message": ?${QUOTED_MESSAGE}`,
  // Sample: unexpected status 400 (400 Bad Request) with error: WickTooLong: Trim the wick.
  String.raw`unexpected status \d{3}(?: \([^)]{0,60}\))? with error: ${CODE}: (?<message>.*)`,
  // Sample: googleapi: Error 400: Grove needs a root., badRequest
  String.raw`googleapi: Error (?<code>\d{3}): (?<message>.*?)(?: (?:Details|More details): .*?)?(?: ?, (?<reason>[a-z][A-Za-z]+))?$`,
  // Sample: creating Queue (a): InvalidAttributeValue: Invalid delay. status code: 400, request id: 1b
  String.raw`(?:^|: )(?<code>[A-Z][a-z]+[A-Z][\w.]{1,100}): (?<message>.*?) status code: \d{3}`,
].map((source) => new RegExp(source));

/** The summary is tried alone first, since what follows an error with no box may be the reporter's own words. */
export function apiError({ summary, detail }: LoggedError): ApiError | null {
  for (const text of [summary, `${summary} ${detail ?? ""}`.trim()]) {
    for (const form of FORMS) {
      const groups = form.exec(text)?.groups;
      if (!groups) continue;
      const { operation = "", code = "", message = "", reason = "" } = groups;
      return { operation, code, message: message.replaceAll('\\"', '"'), reason };
    }
  }
  return null;
}
