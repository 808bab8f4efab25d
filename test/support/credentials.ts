// Invented credentials. They are put together at run time, so that no scanner takes this file for a leak.
import { createHash } from "node:crypto";

export function random(length: number, seed = "seed"): string {
  const bytes = createHash("shake256", { outputLength: length * 2 }).update(seed);
  return bytes.digest("base64").replaceAll(/\W/g, "").slice(0, length);
}

export function hex(length: number, seed = "seed"): string {
  return createHash("shake256", { outputLength: length }).update(seed).digest("hex").slice(0, length);
}

export function uuid(seed = "seed"): string {
  return [8, 4, 4, 4, 12].map((length, part) => hex(length, seed + part)).join("-");
}

/** Ways in which programs print a password, with VALUE in its place. */
export const PRINTED_FORMS = [
  "{'user': 'app', 'pwd': 'VALUE'}",
  "{'password': b'VALUE'}",
  '{"user":"app","pass":"VALUE"}',
  'connect(user="app", pwd="VALUE")',
  'password: str = "VALUE"',
  'Config { user: "app", password: Some("VALUE") }',
  '[{"name":"DB_PASSWORD","value":"VALUE"}]',
  "environ({'DBPASS': 'VALUE'})",
  "Server=db; Uid=app; Pwd=VALUE;",
  "jdbc:sqlserver://db;user=app;password={VALUE}",
];

const PASSWORD = random(14, "password");
const JWT = `ey${"J"}${random(20)}.ey${"J"}${random(50)}.${random(43)}`;
const PEM = `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${random(64)}\n`;

/** The kind, a line with VALUE in it, and the value. */
export const CREDENTIALS = [
  ["github-token", "cloning with VALUE failed", `gh${"s"}_123456_${JWT}`],
  ["url-password", "open app:VALUE@tcp(db.example.com:3306)/app", PASSWORD],
  ["url-password", "open app:VALUE@unix(/run/mysql.sock)/app", `p@/${PASSWORD}`],
  ["url-password", "open app:VALUE@/app", "hunter2!x"],
  ["url-password", "open jdbc:oracle:thin:app/VALUE@db:1521/app", PASSWORD],
  ["url-password", "dial app:VALUE@db.example.com:5432", PASSWORD],
  ["url-password", "dial postgres://app:VALUE@db.example.com/app", `ab/${PASSWORD}`],
  ["url-password", "dial postgres://app:VALUE@db.example.com/app", `12/${PASSWORD}`],
  ["url-password", "dial redis://:VALUE@localhost:6379", `(${PASSWORD}`],
  ["url-password", "dial smtp://me@corp:VALUE@mail.example.com", PASSWORD],
  ["url-password", "clone https://VALUE@example.com/a/b.git", hex(40)],
  ["url-password", "clone https://VALUE:x-oauth-basic@example.com/a/b.git", random(32)],
  ...["(", "<", "%", "$", "[", "{", "%s", "$(", "#{"].map((sign) => [
    "password",
    'admin_password = "VALUE"',
    sign + PASSWORD,
  ]),
  ["password", 'password = "VALUE"', `(${PASSWORD})`],
  ["password", 'password = "VALUE"', "(correcthorse"],
  ["password", "exec [az login -p VALUE]", PASSWORD],
  ["password", 'password = "VALUE"', "<Winter2024!"],
  ["password", 'password = "VALUE"', "%winter2024"],
  ["password", 'password = "VALUE"', "$ummer2024!"],
  ["password", "running curl -sS -u deploy:VALUE https://example.com failed", PASSWORD],
  ["password", "curl https://example.com --user 'deploy:VALUE'", "swordfish"],
  ["password", '[]string{"curl", "-u", "deploy:VALUE"}', PASSWORD],
  ["password", "  -u deploy:VALUE \\", PASSWORD],
  ["password", "mysql -h db -uroot -pVALUE app", PASSWORD],
  ["password", "mysqldump -u root -p'VALUE' app", "open sesame"],
  ["password", "az login --service-principal -u app -p VALUE --tenant t", PASSWORD],
  ["password", "docker login -u me -p=VALUE", PASSWORD],
  ["password", "sshpass -p VALUE ssh host", "swordfish"],
  ["password", "redis-cli -h cache -a VALUE ping", PASSWORD],
  ["password", "Server=db;Uid=app;Pwd=VALUE;Encrypt=yes", PASSWORD],
  ["webhook-url", `post https://hooks.${"slack"}.com/services/VALUE failed`, `T0A1B2C3D/B0A1B2C3D/${random(24)}`],
  ["webhook-url", `post https://${"discord"}.com/api/webhooks/VALUE`, `112233445566778899/${random(68)}`],
  ["encoded-key", "client-key-data: VALUE", btoa(PEM)],
  ["api-key", "client-key-data: VALUE", random(80)],
  ["encoded-key", "bad credentials VALUE", btoa(JSON.stringify({ type: `service_${"account"}`, id: 1 }, null, 2))],
  ["encoded-key", "bad credentials VALUE", btoa(JSON.stringify({ type: `service_${"account"}`, id: 1 }))],
  ["secret", '{"auth":"VALUE"}', btoa(`me:${PASSWORD}`)],
  ["azure-client-secret", "got VALUE", `${random(3)}8${"Q"}~${random(20)}.${random(13)}`],
  ["azure-function-key", "got VALUE", `${random(44)}Az${"Fu"}${random(6)}==`],
  ["access-code", "GET https://app.example.net/api/run?code=VALUE", `${random(54)}==`],
  ["api-key", "x-functions-key: VALUE", `${random(54)}==`],
  ["npm-token", "got VALUE", `np${"m"}_${random(36)}`],
  ["pypi-token", "got VALUE", `py${"pi"}-AgEIcHlwaS5vcmc${random(70)}`],
  ["stripe-key", "got VALUE", `sk_${"live"}_${random(24)}`],
  ["digitalocean-token", "got VALUE", `do${"p"}_v1_${hex(64)}`],
  ["docker-token", "got VALUE", `dckr_${"pat"}_${random(27)}`],
  ["rubygems-token", "got VALUE", `ruby${"gems"}_${hex(48)}`],
  ["shopify-token", "got VALUE", `shp${"at"}_${hex(32)}`],
  ["grafana-token", "got VALUE", `gl${"sa"}_${random(32)}_${hex(8)}`],
  ["atlassian-token", "got VALUE", `ATA${"TT3"}${random(180)}`],
  ["databricks-token", "got VALUE", `da${"pi"}${hex(32)}`],
  ["pulumi-token", "got VALUE", `pu${"l"}-${hex(40)}`],
  ["google-client-secret", "got VALUE", `GOC${"SPX"}-${random(28)}`],
  ["heroku-token", "got VALUE", `HR${"KU"}-${uuid()}`],
  ["age-key", "got VALUE", `AGE-${"SECRET"}-KEY-1${random(58).toUpperCase()}`],
  ["api-key", "got VALUE", `sk-${"proj"}-${random(60)}`],
  ["api-key", "got VALUE", `S${"G"}.${random(22)}.${random(43)}`],
  ["api-key", "got VALUE", `h${"f"}_${random(34)}`],
];
