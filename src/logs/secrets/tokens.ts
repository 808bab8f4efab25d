import { isMadeUpKey } from "./certainty.ts";
import { isMasked, isPlaceholder } from "./placeholders.ts";
import { looksGenerated, looksIssued, looksRandom } from "./randomness.ts";
import { allMatches, type SecretSpan, spanAtEnd } from "./span.ts";

/**
 * Tokens that give themselves away by their shape. Each has its kind, its shape, which captures nothing, and samples:
 * stretches of four or more characters, of which every such token holds one. Logs are searched for the samples.
 */
const SHAPES: readonly [kind: string, shape: RegExp, samples: string][] = [
  // An installation's token may be the app's id and a JWT.
  ["github-token", /ghs_[A-Za-z\d]{1,40}_[\w-]{16,2048}(?:\.[\w-]{4,4096}){0,2}/, "ghs_"],
  ["github-token", /gh[pousr]_[A-Za-z\d]{30,255}|github_pat_\w{40,255}/, "ghp_ gho_ ghu_ ghr_ b_pat_"],
  ["gitlab-token", /gl(?:pat|ptt|rt|dt|cbt)-[\w-]{20,255}(?:\.\w{2}\.\w{9})?/, "glpat- glptt- glrt- gldt- glcbt-"],
  ["vault-token", /hv[sbr]\.(?=[a-z]{0,23}[A-Z\d])[\w-]{24,1024}/, "hvs. hvb. hvr."],
  ["terraform-cloud-token", /(?:\b[A-Za-z\d]{14})?\.atlasv1\.[\w-]{30,255}/, "lasv1."],
  ["slack-token", /(?:xox[abceprs]|xapp)-\d[A-Za-z\d-]{20,255}/, "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-"],
  ["google-api-key", /AIzaSy[\w-]{33}/, "AIzaSy"],
  ["google-access-token", /ya29\.[\w.-]{30,4096}/, "ya29."],
  ["google-client-secret", /GOCSPX-[\w-]{24,64}/, "GOCSPX-"],
  ["aws-session-token", /(?:IQoJb3JpZ2lu|F[wQ]oGZXIvYXdz)[\w+/=%]{60,4096}/, "QoJb3 GZXIvYXdz"],
  // Its mark, a digit and `Q~`, is too short for a sample, and is searched for by itself.
  ["azure-client-secret", /[\w.~-]{3}\dQ~[\w.~-]{30,40}/, ""],
  ["azure-function-key", /\b[\w-]{44}AzFu[\w-]{5,6}={0,2}/, "AzFu"],
  ["npm-token", /npm_[A-Za-z\d]{30,255}/, "npm_"],
  ["pypi-token", /pypi-Ag[\w-]{30,1024}/, "pypi-Ag"],
  ["rubygems-token", /rubygems_[\da-f]{48}/, "ygems_"],
  ["docker-token", /dckr_[po]at_[\w-]{20,255}/, "dckr_"],
  ["stripe-key", /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,255}/, "k_live_ k_test_ whsec_"],
  ["digitalocean-token", /do[opr]_v1_[A-Za-z\d]{40,255}/, "doo_v1_ dop_v1_ dor_v1_"],
  ["shopify-token", /shp(?:at|ca|pa|ss)_[\da-f]{32}/, "shpat_ shpca_ shppa_ shpss_"],
  ["grafana-token", /glsa_\w{32,64}|glc_eyJ[\w+/=]{30,1024}/, "glsa_ glc_eyJ"],
  ["atlassian-token", /ATATT3[\w=-]{60,512}/, "ATATT3"],
  ["databricks-token", /\bdapi[\da-f]{32}/, "dapi"],
  ["pulumi-token", /\bpul-[\da-f]{40}/, "pul-"],
  ["heroku-token", /HRKU-[\w-]{36,128}/, "HRKU-"],
  ["age-key", /AGE-SECRET-KEY-1[A-Z\d]{50,64}/, "-KEY-1"],
  ["api-key", /\bsk-(?:ant-[a-z]+\d\d|proj|svcacct)-[\w-]{32,512}/, "sk-ant- sk-proj- sk-svcacct-"],
  ["api-key", /\bSG\.[\w-]{22}\.[\w-]{43}|\bhf_[A-Za-z\d]{34}\b/, `=SG. "SG. =hf_ "hf_`],
  // GitHub itself adds a short-lived `?jwt=` to the address of each pasted image.
  [
    "jwt",
    /(?<![A-Za-z\d]{3}[\w-]|\.(?:png|jpg|gif|mp4|mov)\?jwt=)eyJ[\w-]{8,2048}\.eyJ[\w-]{4,16384}\.[\w-]{8,2048}/,
    ".eyJ",
  ],
];
const ANY_SHAPE = new RegExp(SHAPES.map(([, shape]) => `(${shape.source})`).join("|"), "g");

// Sample: the base64 of a PEM file, of JSON or of a kubeconfig
const ENCODED_FILE = /(?:LS0tLS1CRUdJTi|ewo[gJ]|ew0K|eyJ|YXBpVmVyc2lvbj)[A-Za-z\d+/]{24,}={0,2}/g;
// Sample: "type": "service_account"   client-key-data: LS0t…
const CREDENTIAL_FILE =
  /PRIVATE KEY|"service_account"|"(?:private_key|client_?secret|password|auth)": ?"[^"]|client-key-data: | token: \S/i;
// Sample: Authorization: Bearer 8f3kQ…   "Authorization":["Basic dXNl…"]
const AUTHORIZATION =
  /(?:authorization[\\"' \]]{0,6}[:=](?:\[\]string|[\\"' [{]){0,8}(?:(?:bearer|basic|token|bot|negotiate|ntlm|api-?key|ssws|splunk) {1,4}|sharedkey \w{1,32}:)?|bearer )(?<value>[\w+/.~|-]{8,8192}={0,2})/gi;
// Sample: AWS4-HMAC-SHA256   the `authorization_uri=` of a challenge
const SCHEME_OR_PARAMETER = /^[A-Z\d]+-HMAC-|^[A-Za-z][a-z_-]+\d{0,3}=$/;
// Sample: https://acct.blob.core.windows.net/state?sv=2021-08-06&sig=Zm9v…
const URL_SIGNATURE = /(?:[?&;]|\\u0026)sig=(?<value>[\w%+/=-]{30,256})/g;
// Sample: https://app.azurewebsites.net/api/run?code=Zm9v…
const URL_CODE = /(?:[?&;]|\\u0026)code=(?<value>(?:[\w+/=-]|%2[BF]|%3D){30,256})/g;
// Sample: hooks.slack.com/services/T…/B…/…   discord.com/api/webhooks/1…/…   acme.webhook.office.com/webhookb2/…
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks\/|\.office\.com\/webhook(?:b2)?\/|api\.telegram\.org\/bot)(?<value>[\w/@:-]{23,512}[\w-])/g;

/** Something that each line with a token holds. */
export const TOKEN_SAMPLES: readonly string[] = [
  ...SHAPES.flatMap(([, , samples]) => samples.split(" ").filter(Boolean)),
  ...[" SG.", " hf_", "bearer "],
  ...["LS0tLS1CRUdJTi", "ewogI", "ewoJI", "ew0KI", "eyJ0e", "eyJhd", "eyJjb", "eyJwc", "YXBpVmVyc2lvbj"],
  ...[..."?&;6"].flatMap((before) => [`${before}sig=`, `${before}code=`]),
  ...["ks.slack.", "/webhook", "gram.org/bot"],
];

/** Finds the credentials in a line that need no name to be recognised. */
export function findTokens(line: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const match of allMatches(ANY_SHAPE, line)) {
    const shape = SHAPES.find((_, index) => match[index + 1]);
    if (shape && !isMasked(match[0])) spans.push(spanAtEnd(shape[0], match, match[0], !isMadeUpKey(match[0])));
  }
  for (const match of allMatches(ENCODED_FILE, line)) {
    const file = Buffer.from(match[0], "base64").toString();
    if (CREDENTIAL_FILE.test(file)) spans.push(spanAtEnd("encoded-key", match, match[0]));
  }
  const collect = (kind: string, pattern: RegExp, accepts: (value: string) => boolean): void => {
    for (const match of allMatches(pattern, line)) {
      const value = match.groups?.value ?? "";
      if (!isPlaceholder(value) && accepts(value))
        spans.push(spanAtEnd(kind, match, value, looksIssued(value) && !isMadeUpKey(value)));
    }
  };
  collect("authorization-header", AUTHORIZATION, isCredential);
  collect("azure-sas-token", URL_SIGNATURE, looksGenerated);
  collect("access-code", URL_CODE, looksRandom);
  collect("webhook-url", WEBHOOK, looksGenerated);
  return spans;
}

function isCredential(value: string): boolean {
  return (looksGenerated(value) || value.endsWith("=")) && !SCHEME_OR_PARAMETER.test(value);
}
