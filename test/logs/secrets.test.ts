import { generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "@jest/globals";
import { redact, SecretScanner } from "../../src/logs/secrets/scanner.ts";
import { CREDENTIALS, hex, random } from "../support/credentials.ts";

function scan(...runs: string[]): SecretScanner {
  const scanner = new SecretScanner();
  let linesBefore = 0;
  for (const run of runs) {
    scanner.scan(run, (offset) => linesBefore + run.slice(0, offset).split("\n").length);
    linesBefore += run.split("\n").length - 1;
  }
  return scanner;
}

const PASSWORD = `${random(9)}!7`;
const KEY = random(40);
const PREFIX = "2024-01-02T03:04:05.678Z [DEBUG] provider.terraform-provider-aws_v5.31.0_x5: ";

describe("a secret", () => {
  test.each([
    ["github-token", "cloning with VALUE failed", `gh${"p"}_${random(36)}`],
    ["github-token", "GITHUB_TOKEN=VALUE", `github_${"pat"}_${random(22)}_${random(59)}`],
    ["github-token", "https://x-access-token:VALUE@github.com/a/b", `gh${"s"}_${random(36)}`],
    ["gitlab-token", "PRIVATE-TOKEN: VALUE", `gl${"pat"}-${random(20)}`],
    ["vault-token", "using VALUE", `hv${"s"}.${random(90)}`],
    ["vault-token", "X-Vault-Token: VALUE", `s.${random(24)}`],
    ["terraform-cloud-token", "TF_TOKEN_app_terraform_io=VALUE", `${random(14)}.atlas${"v1"}.${random(67)}`],
    ["slack-token", "got VALUE", `xo${"xb"}-1234-${random(30)}`],
    ["google-api-key", "GET /v1?k=VALUE", `AI${"za"}Sy${random(33)}`],
    ["google-access-token", "got VALUE", `ya${"29"}.${random(80)}`],
    ["jwt", "assertion VALUE expired", `ey${"J"}${random(20)}.ey${"J"}${random(50)}.${random(43)}`],
    ["aws-secret-key", "AWS_SECRET_ACCESS_KEY=VALUE terraform apply", `${random(20)}/${random(19)}`],
    ["aws-secret-key", "<SecretAccessKey>VALUE</SecretAccessKey>", KEY],
    ["aws-session-token", "X-Amz-Security-Token: VALUE", `${random(300)}==`],
    ["aws-session-token", "got VALUE", `IQoJ${"b3JpZ2lu"}${random(200)}`],
    ["api-key", 'secret_key = "VALUE"', KEY],
    ["api-key", "AccountName=a;AccountKey=VALUE;EndpointSuffix=core", `${random(86)}==`],
    ["azure-client-secret", "client_id=1&client_secret=VALUE&scope=x", `${random(3)}8Q~${random(34)}`],
    ["authorization-header", "Authorization: Bearer VALUE", KEY],
    ["authorization-header", 'http.Header{"Authorization":[]string{"Basic VALUE"}}', btoa(`admin:${PASSWORD}`)],
    ["authorization-header", 'http.request.header.authorization="token VALUE"', KEY],
    ["url-password", "postgres://admin:VALUE@db.example.com/app", PASSWORD],
    ["url-password", "https://admin:VALUE@example.com", `p@${random(6)}`],
    ["password", '[]string{"terraform", "apply", "-var", "db_password=VALUE"}', "swordfish"],
    ["password", "terraform apply -var 'password=VALUE' -auto-approve", PASSWORD],
    ["password", "login --password VALUE --verbose", PASSWORD],
    ["password", '  + admin_password      = "VALUE"', "correct horse battery"],
    ["password", String.raw`{"@message":"body: {\"password\":\"VALUE\"}"}`, PASSWORD],
    ["password", 'password: "" => "VALUE"', PASSWORD],
    ["password", '"password":cty.StringVal("VALUE")', PASSWORD],
    ["password", "DB_PASS=VALUE\x1b[0m", PASSWORD],
    ["password", '\x1b[32m+\x1b[0m \x1b[1m\x1b[0mpassword\x1b[0m\x1b[0m    = "VALUE"', PASSWORD],
    ["password", "passphrase: VALUE", PASSWORD],
    ["token", "TF_VAR_api_token=VALUE", KEY],
    ...CREDENTIALS,
  ])("of kind %s is found and hidden in %s", (kind, template, value) => {
    const line = PREFIX + template.replace("VALUE", () => value);
    const scanner = scan(`first\n${line}\nlast\n`);
    expect(scanner.found).toEqual([{ kind, line: 2 }]);
    expect(redact(line)).toBe(PREFIX + template.replace("VALUE", "[redacted]"));
    expect(redact(redact(line))).toBe(redact(line));
    expect(scanner.redact(`panic: cannot parse "${value}"`)).toBe('panic: cannot parse "[redacted]"');
  });

  test("is hidden on both sides of a change", () => {
    expect(redact(`~ password = "${PASSWORD}" -> "${KEY}"`)).toBe('~ password = "[redacted]" -> "[redacted]"');
  });

  test("is hidden without the escapes that the log gave it", () => {
    const scanner = scan(`https://me:${PASSWORD}%40@host {"password":"${KEY}\\u0026"}\n`);
    expect(scanner.redact(`${PASSWORD}@ ${KEY}&`)).toBe("[redacted] [redacted]");
  });

  test("is reported once, and findings are capped", () => {
    expect(scan(`password=${PASSWORD}\n`.repeat(9)).found).toHaveLength(1);
    const many = Array.from({ length: 2000 }, (_, line) => `token=${random(30, `${line}`)}1\n`);
    expect(scan(many.join("")).found).toHaveLength(50);
  });

  test("that is a plain word stays in the names of a stack", () => {
    const scanner = scan('password = "postgres"\n');
    expect(scanner.redact("bad login postgres in lib/postgres.Open")).toBe("bad login [redacted] in lib/postgres.Open");
  });
});

test.each([
  "password = var.password",
  "vertex root.module.db.var.password: evaluating",
  "+ password = (sensitive value)",
  'password: "<sensitive>" => "<sensitive>"',
  `password = "$\{random_password.db.result}"`,
  "password = random_password.db1.result",
  "token = data.vault_generic_secret.k8s.data",
  'password = "********"',
  'client_secret = "REDACTED"',
  'token = "your-token-here"',
  "-var password=$DB_PASSWORD",
  `GITHUB_TOKEN=gh${"p"}_${"x".repeat(36)}`,
  `access_key = "AK${"IA"}IOSFODNN7EXAMPLE"`,
  "[id=arn:aws:secretsmanager:us-east-1:123456789012:secret:example-x9Yz12]",
  'Www-Authenticate: Bearer authorization_uri="https://login.example.com/x", error="invalid_token"',
  'Www-Authenticate: Bearer resource_metadata="https://example.com/x"',
  '"nextForwardToken":"f/3821a74839201"',
  "token = android.os.BinderProxy@226d1277",
  "signingkey = 0xBD4211B2",
  "https://play.example.org/?code=fn%20main%28%29%20%7B%0A%20%20%20%20let%20a",
  "bar::<~AtFoo>(@(x as ~AtFoo))",
  "mscorlib, PublicKeyToken=b77a5c561934e089",
  'password = "%s"',
  'password = "$DB_PASS2"',
  'password = "$(cat pw.txt)"',
  'password = "{{ db_password }}"',
  'password = "<your password>"',
  "curl -u user:$TOKEN https://example.com",
  "docker run -u 1000:1000 --name mysql -p3306:3306 mysql",
  "mysql -u root -p app_db",
  "az login && mkdir -p build2",
  "ssh://git@github.com:acme/app@main",
  "docker://alpine:3.19@sha256:4f9c2b7e",
  "http://localhost:4873/@acme/app",
  "github.com/acme/app/ec2.resourceAwsEc2TransitGatewayVpcAttachmentV2Read.func1",
  `golang.org/x/net@v0.0.0-20210405180319-${hex(12)}/http2/frame.go`,
  `v0.0.0-20210405180319-${hex(12)}`,
  `/rustc/${hex(40)}/library/core/src/panicking.rs`,
  `.terragrunt-cache/${random(27)}/${random(27, "b")}/vpc`,
  `C:\\Temp\\${random(27)}\\app`,
  `rt::unwind::begin_unwind::h${hex(16)}Xyz`,
  `_ZN3fmt5write20h${hex(16)}DFAE`,
  "InvalidDBClusterSnapshotStateFault Client.InvalidIPv6CIDRBlock.NotFound AADSTS7000215",
  `module.vpc.aws_route.this["${hex(32)}"] in subnet-0${hex(16)}`,
  "terraform-20240102030405678900000001 3f2b8c1e-9d4a-4b7f-a6e5-0c1d2e3f4a5b",
  `see https://gist.github.com/jane/${hex(32)} and https://github.com/user-attachments/files/1/${KEY}.log`,
  `https://logs.example.com/${KEY}`,
  `commit ${hex(40)}, sha256:${hex(64)}`,
  "password_length = 1234",
  "Error: invalid password: authentication failed",
  '"password": "The password for the user"',
  "Authorization: Bearer <token>",
  "Authorization: AWS4-HMAC-SHA256 Credential=ID/20240102/us-east-1/sts/aws4_request",
  "authorization: permission denied",
  "https://user:password@example.com",
  "https://example.com:8443/a@b",
  "Password:(*string)(0xc000123456), Token:0xc000123456",
  "parse::token::intern::h748d0a32f10e1d16",
  'private_key = file("id_rsa")',
  "PWD=/srv/infra1",
  `expected -----BEGIN ${"PRIVATE"} KEY----- at the start`,
  "go/pkg/mod/github.com/acme/home/v2@v2.0.1/root/token.go:12 +0x1d",
  "https://example.com/home/page",
  "vertex root.var.x in /rootfs/bin",
])("nothing is found or changed in %s", (line) => {
  expect(scan(`${line}\n`).found).toEqual([]);
  expect(redact(line)).toBe(line);
});

test.each([
  ['secret = "VALUE"', "app-config-v2"],
  ["secret: VALUE", "db-creds-7f9c6b5d4k"],
  ['password = "VALUE"', "$uperman"],
  ["mysql://root:VALUE@db:3306", "root"],
  ["secret: VALUE", "default-token-x7k2p"],
  ['primary_key = "VALUE"', "user_id1"],
  ["postgres://postgres:VALUE@localhost:5432/db", "postgres"],
  ["amqp://guest:VALUE@queue:5672", "guest"],
  ["root:VALUE@tcp(127.0.0.1:3306)/app", "app-pw"],
  ["POSTGRES_PASSWORD=VALUE", "postgres"],
  ["curl -u elastic:VALUE localhost:9200", "elastic"],
  ['{"NextToken":"VALUE"}', KEY],
  ['secret_id = "VALUE"', KEY],
  ["rejected VALUE.", KEY],
  ["rejected VALUE", hex(32)],
  ["rejected VALUE", `${random(20)}/${random(9, "b")}+${random(12, "c")}==`],
  ["rejected vendor_VALUE", random(24, "d")],
  ["rejected VALUE", random(32).toLowerCase()],
  ["POST https://example.com/hooks/VALUE failed", KEY],
])("what may be no secret is hidden with no warning in %s", (template, value) => {
  const line = template.replace("VALUE", value);
  expect(scan(`${line}\n`).found).toEqual([]);
  expect(redact(line)).toBe(template.replace("VALUE", "[redacted]"));
});

test("nearly every random token of 32 characters is hidden", () => {
  const tokens = Array.from({ length: 500 }, (_, seed) => random(32, `${seed}`));
  expect(tokens.filter((token) => redact(token) === token).length).toBeLessThanOrEqual(5);
});

describe("a private key", () => {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const lines = privateKey.export({ type: "pkcs1", format: "pem" }).toString().trim().split("\n");

  test.each(["\n", `\n${PREFIX}`, "\\n", " "])("is hidden whole with %j between its lines", (separator) => {
    const text = `before ${lines.join(separator)} after`;
    expect(scan(text).found).toEqual([{ kind: "private-key", line: 1 }]);
    expect(redact(text)).toBe("before [redacted] after");
  });

  test("is followed across runs of lines", () => {
    const AFTER = "InvalidDBClusterSnapshotStateFaultException";
    const scanner = scan("first\n", ...lines.map((line) => `${PREFIX}${line}\n`), `${AFTER}\n`);
    expect(scanner.found).toEqual([{ kind: "private-key", line: 2 }]);
    expect(scanner.redact(`panic: ${lines[5]} ${AFTER}`)).toBe(`panic: [redacted] ${AFTER}`);
  });

  test("that is cut off does not take the rest of the text with it", () => {
    expect(redact(`${lines[0]}\n${lines[1]}\npanic: boom`)).toBe(`${lines[0]}\n[redacted]\npanic: boom`);
  });
});

test.each([
  ["/home/jane/go/src/main.go:12", "~/go/src/main.go:12"],
  ["_/home/jane/src/foo.Bar", "_~/src/foo.Bar"],
  ["logs.tgz/home/jane/crash.log", "logs.tgz/~/crash.log"],
  ['open "/Users/jane.doe/x" (/home/joe)', 'open "~/x" (~)'],
  ["\t/root/.terraform.d", "\t~/.terraform.d"],
  ["file:///home/jane/x", "file://~/x"],
  ["/mnt/c/Users/jane/x", "~/x"],
  ["\x1b[31m/home/jane/x", "\x1b[31m~/x"],
  [String.raw`C:\Users\Jane Doe\go`, String.raw`~\go`],
  [String.raw`"c:\\users\\jane\\go"`, String.raw`"~\\go"`],
  ["C:/Users/jane/go/main.go", "~/go/main.go"],
  [String.raw`main()\n\t/home/jane/x`, String.raw`main()\n\t~/x`],
  [String.raw`"\/home\/jane\/x"`, String.raw`"~\/x"`],
])("the home directory in %j is hidden", (text, expected) => {
  expect(redact(text)).toBe(expected);
});
