import { isMasked, isPlaceholder, looksGenerated } from "./placeholders.ts";
import { allMatches, type SecretSpan, spanAtEnd } from "./span.ts";

/** Tokens that give themselves away by their shape. The samples are cut short, so that they are no tokens. */
const SHAPES: Record<string, RegExp> = {
  // Sample: ghp_16C7e42F…   github_pat_11ABCDEFG0…
  "github-token": /gh[pousr]_[A-Za-z\d]{30,255}|github_pat_\w{40,255}/g,
  // Sample: glpat-Kx3vQ9…
  "gitlab-token": /glpat-[\w-]{20,255}/g,
  // Sample: hvs.CAESIJ…
  "vault-token": /hv[sbr]\.(?=[a-z]{0,23}[A-Z\d])[\w-]{24,1024}/g,
  // Sample: Zq8LkP2mWx7RtA.atlasv1.yz3Kf…
  "terraform-cloud-token": /(?:\b[A-Za-z\d]{14})?\.atlasv1\.[\w-]{30,255}/g,
  // Sample: xoxb-2048-…
  "slack-token": /xox[abeprs]-\d[A-Za-z\d-]{20,255}/g,
  // Sample: AIzaSyD…
  "google-api-key": /AIzaSy[\w-]{33}/g,
  // Sample: ya29.a0AfH6…
  "google-access-token": /ya29\.[\w.-]{30,4096}/g,
  // Sample: IQoJb3JpZ2luX2Vj…
  "aws-session-token": /(?:IQoJb3JpZ2lu|F[wQ]oGZXIvYXdz)[\w+/=%]{60,4096}/g,
  // Sample: eyJhbGciOiJIUzI1NiJ9.eyJzdWIi….SflKxw…
  jwt: /(?<![A-Za-z\d]{3}[\w-])eyJ[\w-]{8,2048}\.eyJ[\w-]{4,16384}\.[\w-]{8,2048}/g,
};

// Sample: Authorization: Bearer 8f3kQ…   "Authorization":["Basic dXNl…"]
const AUTHORIZATION =
  /(?:authorization[\\"' \]]{0,6}[:=](?:\[\]string|[\\"' [{]){0,8}(?:(?:bearer|basic|token|negotiate|ntlm|api-?key|ssws|splunk) {1,4}|sharedkey \w{1,32}:)?|bearer )(?<value>[\w+/.~|-]{8,8192}={0,2})/gi;
// Sample: Authorization: AWS4-HMAC-SHA256 Credential=…
const SIGNING_SCHEME = /^[A-Z\d]+-HMAC-/;
// Sample: postgres://admin:PASSWORD@db.example.com/app
const URL_PASSWORD = /:\/\/[^\s/:@"'<>]{0,128}:(?<value>[^\s/"'<>\\]{1,256})(?=@[\w[])/g;
// Sample: https://acct.blob.core.windows.net/state?sv=2021-08-06&sig=Zm9v…
const URL_SIGNATURE = /(?:[?&;]|\\u0026)sig=(?<value>[\w%+/=-]{30,256})/g;

/** Finds the credentials in a line that need no name to be recognised. */
export function findTokens(line: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const [kind, shape] of Object.entries(SHAPES)) {
    for (const match of allMatches(shape, line)) {
      if (!isMasked(match[0])) spans.push(spanAtEnd(kind, match, match[0]));
    }
  }
  const collect = (kind: string, pattern: RegExp, accepts: (value: string) => boolean): void => {
    for (const match of allMatches(pattern, line)) {
      const value = match.groups?.value ?? "";
      if (!isPlaceholder(value) && accepts(value)) spans.push(spanAtEnd(kind, match, value));
    }
  };
  collect("authorization-header", AUTHORIZATION, isCredential);
  collect("url-password", URL_PASSWORD, (value) => value !== "x-oauth-basic");
  collect("azure-sas-token", URL_SIGNATURE, looksGenerated);
  return spans;
}

function isCredential(value: string): boolean {
  return (looksGenerated(value) || value.endsWith("=")) && !SIGNING_SCHEME.test(value);
}
