import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { redact, SecretScanner } from "../../src/logs/secrets/scanner.ts";
import { PRINTED_FORMS, random, uuid } from "../support/credentials.ts";

const PASSWORDS = ["plum tiger 42", "plum-tiger-42", "PlumTiger42", "plumtiger", "plum tiger lamp", random(14)];

function scan(text: string): SecretScanner {
  const scanner = new SecretScanner();
  scanner.scan(`${text}\n`, () => 1);
  return scanner;
}

function expectHidden(template: string, value: string): void {
  const text = template.replace("VALUE", () => value);
  const hidden = template.replace("VALUE", "[redacted]");
  expect(redact(text)).toBe(hidden);
  expect(redact(hidden)).toBe(hidden);
  expect([text, scan(text).redact(`Cannot log in with ${value}`)]).toEqual([text, "Cannot log in with [redacted]"]);
}

describe("the value after a secret's name", () => {
  test.each([
    ...PRINTED_FORMS,
    "[('user', 'app'), ('password', 'VALUE')]",
    "Namespace(db_pw=u'VALUE', port=1)",
    "Settings(api_key=SecretStr('VALUE'))",
    "password=bytearray(b'VALUE')",
    'password: Optional[str] = f"VALUE"',
    "os.environ['DB_PASSWORD'] = 'VALUE'",
    'os.getenv("DB_PASSWORD", "VALUE")',
    'assert password == """VALUE"""',
    "get(url, auth=('app', 'VALUE'))",
    "Command '['psql', '--password', 'VALUE']' failed",
    "Map(2) { 'user' => 'app', 'password' => 'VALUE' }",
    "const dbPwd = `VALUE`;",
    "{ clientSecret: [String: 'VALUE'] }",
    "{ token: 'VALUE' }",
    "Login(user=app, password=VALUE, port=1)",
    "Login[user=app, password=VALUE]",
    "{spring.datasource.password=VALUE, user=app}",
    "Login{password=Optional[VALUE]}",
    "EnvVar(name=DB_PASSWORD, value=VALUE, valueFrom=null)",
    'source.setPassword("VALUE");',
    'char[] password = new String("VALUE").toCharArray();',
    'Ok(Login { password: Some(Secret(String("VALUE"))) })',
    'Login {\n    password: Some(\n        "VALUE",\n    ),\n}',
    'Login { password: Secret { inner: "VALUE" } }',
    'let password: &str = r#"VALUE"#;',
    "{User:app Password:VALUE Port:1}",
    "map[password:VALUE user:app]",
    "[{DB_PASSWORD VALUE}]",
    'main.Login{Password:sql.NullString{String:"VALUE", Valid:true}}',
    '{:user=>"app", :password=>"VALUE"}',
    "Array\n(\n    [password] => VALUE\n)",
    '["password"]=>\n  string(13) "VALUE"',
    "db:\n  password: VALUE\n  port: 1",
    "password: |\n  VALUE\n",
    "- name: DB_PASSWORD\n  value: VALUE\n- name: PORT",
    '{\n  "ParameterKey": "DbPassword",\n  "ParameterValue": "VALUE"\n}',
    '{"value":"VALUE","name":"DB_PASSWORD"}',
    '<property name="password" value="VALUE"/>',
    '<entry key="db.password">VALUE</entry>',
    "<password><![CDATA[VALUE]]></password>",
    "<key>Password</key>\n<string>VALUE</string>",
    "host=db password=VALUE dbname=app",
    "host=db password='VALUE' dbname=app",
    "Server=db;Password=VALUE;User Id=app",
    "GET /login?user=app&pass=VALUE&next=1",
    "postgres://app:VALUE@db.example.com/app",
    String.raw`"{\"body\":\"{\\\"pwd\\\":\\\"VALUE\\\"}\"}"`,
    "{&quot;password&quot;:&quot;VALUE&quot;}",
    "password_confirmation: “VALUE”",
    "PASSWORD_PROD=VALUE",
    "CREATE USER app IDENTIFIED BY 'VALUE'",
    "cannot log in with password=VALUE for app",
    "cut short at {'password': 'VALUE",
  ])("is hidden in %j, and where it is repeated", (template) => {
    for (const password of PASSWORDS) expectHidden(template, password);
  });

  test.each([
    ["Cookie: VALUE", "theme=dark; login=plum42"],
    ["Set JSESSIONID=VALUE; Path=/", "A1B2C3D4E5"],
    ["GET /maps?key=VALUE", "plum42tiger"],
    ["next=%2Flogin%3Fpassword%3DVALUE%26user%3Dapp", "plumtiger"],
    ["machine db login app password VALUE", "plum42tiger"],
    ["Uid=app;Pwd={VALUE};Encrypt=yes", "plum=tiger;}}42"],
    ["export DB_PASSWORD=VALUE", "my plum is a tiger 7"],
    ["cannot log in with password VALUE", "plum tiger 42"],
    ['{<<"password">>,<<"VALUE">>}', "plum tiger 42"],
    ['{"password":{"sensitive":true,"type":"string","value":"VALUE"}}', "plumtiger"],
    ["password=VALUE failed on port 5432", "plumtiger"],
    ["password=VALUE", "pl(um)42ti{ger"],
    ["{'password': 'VALUE'}", String.raw`it\'s the cat and I`],
    ["Login { password: [VALUE] }", "112, 108, 117, 109"],
    ["login failed, password: VALUE", "plum tiger 42"],
    ["{ 'authorization' => 'Basic VALUE' }", "plumtiger"],
  ])("is hidden in %j", (template, value) => {
    expectHidden(template, value);
  });

  test("is hidden whatever the name, quotes, wrapper and separator", () => {
    const names = ["password", "pwd", "pass", "DBPASS", "dbPwd", "db.passwd", "client_secret", "apiKey", "AUTH_TOKEN"];
    const quotes = ['"', "'", "`", '\\"', "&quot;"];
    const wrappers = ["@", "b@", "Some(@)", "Ok(Some(@))", "SecretStr(@)", "[@]", "Box { value: @ }", "[]byte(@)"];
    const separators = ["=", " = ", ":", ": ", " => ", "=>", " := ", " -> ", ", value="];
    const surroundings = ["@", "failed: {@}", "Login(user=app, @, port=1)"];
    const forms = fc.tuple(
      fc.constantFrom(...names),
      fc.constantFrom("", ...quotes),
      fc.constantFrom(...separators),
      fc.constantFrom(...wrappers),
      fc.constantFrom(...quotes),
      fc.constantFrom(...surroundings),
      fc.constantFrom(...PASSWORDS),
    );
    fc.assert(
      fc.property(forms, ([name, nameQuote, separator, wrapper, quote, around, password]) => {
        const value = wrapper.replace("@", `${quote}VALUE${quote}`);
        expectHidden(around.replace("@", nameQuote + name + nameQuote + separator + value), password);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test("stays in the names of a stack if it is a word", () => {
    const frame = "go.shopfront.io/server.Start";
    expect(scan("DB_PWD=shopfront").redact(frame)).toBe(frame);
  });

  test("stays in a message if it is a variable", () => {
    const message = "NameError: name 'access_token' is not defined";
    expect(scan("connect(token=access_token)").redact(message)).toBe(message);
  });
});

test.each([`HR${"KU"}-`, "ACME-", "acme_", "sk-lf-"])("a UUID after %s is hidden", (prefix) => {
  expect(redact(`rejected ${prefix}${uuid()}.`)).toBe("rejected [redacted].");
});

test.each([
  ["no account for VALUE.", "jane.doe+ci@example.com"],
  ["Jane <VALUE>", "JANE@MAIL.EXAMPLE.CO.UK"],
  ["{'to': b'VALUE'}", "josé@163.com"],
  ["GET /users/VALUE/keys", "jane@example.technology"],
  ["GET /find?q=email%3DVALUE&x=1", "jane%2Bci%40example.com"],
  [String.raw`to:\nVALUE`, "jane@example.com"],
  [String.raw`\u003cVALUE\u003e`, "jane@example.com"],
  ["smtp://VALUE:[redacted]@mail.example.com", "jane@example.com"],
  ["smtp://VALUE@mail.example.com", "jane%40example.com"],
])("the e-mail address in %s is hidden, with no warning", (template, address) => {
  const text = template.replace("VALUE", address);
  expect(redact(text)).toBe(template.replace("VALUE", "[redacted]"));
  expect(scan(text).found).toEqual([]);
});

test.each([
  [String.raw`\\wsl.localhost\Ubuntu\home\jane\app.cfg`, String.raw`~\app.cfg`],
  [String.raw`'\\\\wsl$\\Ubuntu-22.04\\home\\jane\\app.cfg'`, String.raw`'~\\app.cfg'`],
  ["/Volumes/Data/Users/jane/app.cfg", "~/app.cfg"],
  ["open /Volumes/Macintosh HD/Users/jane/app.cfg", "open ~/app.cfg"],
  ["C%3A%5CUsers%5CJane%20Doe%5Capp.cfg", "~%5Capp.cfg"],
  ["file:///c%3A/Users/jane/app.js:1:2", "file:///~/app.js:1:2"],
  ["?path=%2fhome%2fjane%2fapp.cfg", "?path=~%2fapp.cfg"],
  ["/data/home/jane/app.cfg", "~/app.cfg"],
  ["/gpfs/fs1/home2/j/jane/app.cfg", "~/app.cfg"],
  ["/users/jane/.cache/app", "~/.cache/app"],
  ["at ../../home/jane/app.js", "at ..~/app.js"],
  ["http://localhost:5173/@fs/Users/jane/app.js", "http://localhost:5173/@fs/~/app.js"],
  ["open ~jane/app.cfg", "open ~/app.cfg"],
  ["/home/jane@corp.example/app.cfg", "~/app.cfg"],
  ["PATH=/usr/bin:/home/jane/bin:/home/joe/bin", "PATH=/usr/bin:~/bin:~/bin"],
  ["/home/jane/shop/home/cart/index.js", "~/shop/home/cart/index.js"],
  [String.raw`cl -IC:\Users\jane\include`, String.raw`cl -I~\include`],
  ["$WORK/_/Users/jane/app", "$WORK/_/~/app"],
  ["copy /Users/jane to /tmp/x", "copy ~ to /tmp/x"],
])("the home directory in %j is hidden", (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test.each([
  "Unexpected token: foo",
  "Unexpected token 'function' in JSON",
  "unexpected token: `continue`",
  "KeyError: 'password'",
  "missing 2 required positional arguments: 'password' and 'host'",
  "expected one of ['user', 'password', 'hostname']",
  "Access denied for user 'app'@'localhost' (using password: YES)",
  'password authentication failed for user "app"',
  "InvalidToken: Signature mismatch",
  "open /etc/passwd: permission denied",
  "password: must have 8 characters",
  "{'password': ['This field is required.']}",
  'secret "database" not found',
  "Running pass 'X86 Assembly Printer', or pass `-j1`",
  "configure --disable-rpass --python=python2 -Rpass=loop-vectorize",
  "PWD=D:/build OLDPWD=/Applications/Studio2",
  'It prints "Enter passphrase: " and waits',
  "let token = tok0.next;",
  "password: {{ .Env.DB_LOGIN | quote }}",
  "getline (cookie=cookie@entry=0x7ffff54d5800)",
  "git.sr.ht/~acme/app.Run",
  "--- PASS: TestLogin2 (0.01s)",
  "bypass=always render_pass=shadow max_tokens=4096 eos_token='endoftext'",
  "def login(user: str, password: str, token: Optional[str] = None):",
  "connect(password=password, token=self.token)",
  "password = os.environ['DB_LOGIN']",
  'password = getpass("Your login: ")',
  'log("password=" + password + " ok")',
  "Login(password=[PROTECTED], token=null)",
  "-[Session loginWithPassword:completion:]",
  "at com.acme.auth.Token.parse(Token.java:12)",
  "git@github.com:acme/app.git ssh://deploy@build.example.com/app",
  "left-pad@1.3.0 @acme/app@2.0.0-rc.one golang.org/x/net@v0.17.0/http2",
  "com.acme.Cart@1b6d3586 @app.route icon@2x.png",
  "render@app.min.js:1:20 load@https://example.com/app.js:3:4",
  "src/home/index.js /srv/shop/src/home/cart/index.js /home/index.html",
  "GET /home/feed /api/Users/jane /users/sign_in",
  "/Library/Java/jdk/Contents/Home/lib/modules",
  `req-${uuid()} volume-${uuid()}`,
  "no writer for com.acme.iso20022.Pacs008V08Msg",
  String.raw`no shaders in D:\SDK\win64vc143mt\x64\gfx`,
])("nothing is found or changed in %j", (text) => {
  expect(redact(text)).toBe(text);
  expect(scan(text).found).toEqual([]);
});

test.each([
  ["the user's own name", "DB_USER=shopfront\nDB_PWD=shopfront"],
  ["a password that calls itself one", "SQL_PASSWORD=database_password"],
  ["a run of digits", '{"password":"1234567"}'],
  ["a short word", "password: 'opensky'"],
  ["a variable", "connect(user=name, password=whatever)"],
  ["a program's own kind of token", `{"BranchToken":"${random(60)}"}`],
  ["a window's token", "onRequestShow statsToken=com.acme.app:7f3a91c2"],
  ["a measurement", "first token: 0.04074668884277344s"],
  ["the key of one TLS connection", `    Master-Key: ${random(96).toUpperCase()}`],
  ["an example", 'api_key="sk-1234567890abcdef"'],
  ["a signed link", `https://cdn.example.com/a.mp4?auth=${random(32)}`],
  ["a cookie", `Cookie: sid=${random(32)}`],
])("%s draws no warning", (_, text) => {
  expect(scan(text).found).toEqual([]);
});

test.each(PRINTED_FORMS)("a generated password in %s draws a warning, also deep in a log", (template) => {
  const line = template.replace("VALUE", random(14));
  for (const before of ["", "nothing to see\n".repeat(20_000)])
    expect(scan(before + line).found).toEqual([{ kind: "password", line: 1 }]);
});
