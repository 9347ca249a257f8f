import { createHash, createSecretKey, generateKeyPairSync } from "node:crypto";
import { rootCertificates } from "node:tls";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { credentialRedactor } from "../../src/text/credentials.ts";

const redact = credentialRedactor(["hunter2-hunter2"]);

// Put together here, so that no scanner takes this file for a leak.
const made = (prefix: string, length: number) => prefix + "A1b2".repeat(40).slice(0, length);
const edge = (word: string, label = "RSA PRIVATE KEY") => `-----${word} ${label}-----`;
const hash = (seed: unknown) => createHash("sha512").update(String(seed)).digest("base64");
const NOISE = [1, 2, 3, 4].map((seed) => hash(seed).slice(0, 64));

test.each([
  "hunter2-hunter2",
  made("ghp_", 36),
  `${made("ghs_123_", 20)}.${made("", 40)}.${made("", 40)}`,
  made("github_pat_", 60),
  made("glpat-", 20),
  made("npm_", 36),
  made("pypi-AgEI", 80),
  made("xoxb-1234567890-", 24),
  made("sk_live_", 24),
  made("whsec_", 32),
  made("AIza", 35),
  made("ya29.", 90),
  made("AKIA", 16).toUpperCase(),
  made("abc8Q~", 34),
  made("hf_", 34),
  made("sk-proj-", 120),
  made("sk-ant-api03-", 60),
  `${made("SG.", 22)}.${made("", 43)}`,
  `${made("eyJ", 20)}.${made("eyJ", 30)}.${made("", 43)}`,
])("the credential %s is redacted", (secret) => {
  expect(redact(`Use "${secret}" here.`)).toBe('Use "[REDACTED]" here.');
});

test.each([
  ["aws_secret_access_key = ", made("/", 39), ""],
  ['"SecretAccessKey": "', made("", 40), '"'],
  ["AccountName=a;AccountKey=", `${made("", 86)}==`, ";"],
  ["https://a.blob.core.windows.net/b?sv=1&sig=", `${made("", 43)}%3D`, "&sp=r"],
  ["//registry.npmjs.org/:_authToken=", made("", 36), ""],
  ["https://hooks.slack.com/services/", made("T1/B2/", 24), ""],
  ["redis://:", "p@ss#w0rd?", "@cache:6379"],
  ["smtp://me@example.com:", "pa$$w0rd", "@mail.example.com"],
  ["mysql://root:", "84213907", "@db"],
  ...["/db?host=/run/sql", "%2Frun%2Fsql/db", ":5432/db", '" + host', "db/x?to=a@b.com"].map((rest) => [
    "postgres://app:",
    made("", 14),
    `@${rest}`,
  ]),
  ...["/db", "tcp(db:3306)/x", "unix(/run/sql)/x"].map((rest) => ['Open("app:', made("", 14), `@${rest}`]),
  ...["Ab1/", "/", "a+/b/", "secret/"].map((start) => ["amqp://app:", made(start, 14), "@mq/x?to=a@b.com"]),
  ["smtp://me@example.com:", made("Ab/", 9), "@mail"],
  ["http://a:80/x,postgres://app:", made("Ab/", 9), "@db"],
  [`postgres://\${DB_USER:-app}:`, made("", 14), "@db"],
  ["postgres://$(USER):", made("$", 14), "@db"],
  ["jdbc:postgresql://db/x?user=a&password=", made("", 14), "&ssl=true"],
  ["[it](redis://cache:6379?password=", made("p@", 14), ")."],
  ["jdbc:mysql://db/x?trustStorePassword=", made("", 14), ""],
  ["Server=db; User Id=a; Password=", made("", 14), ";Encrypt=true"],
  ["Server=db;Pwd='", made("", 14), "';"],
  ['"Password=', made("", 14), ';Server=db"'],
  ["host=db user=app password=", made("", 14), " dbname=x"],
])("the secret after %s is redacted", (before, secret, after) => {
  expect(redact(before + secret + after)).toBe(`${before}[REDACTED]${after}`);
});

test.each([
  ...[
    "password",
    "<password>",
    "$PASSWORD",
    `\${PW:-a}`,
    "{pw}",
    "%s",
    "****",
    "DB_PASSWORD",
    "postgres",
  ].map((password) => `postgres://user:${password}@host/db`),
  ...["$pg_pass2", "$s3Pass", "$config.pw"].map((variable) => `postgres://$u:${variable}@db`),
  ...["3000", "$PORT", "{port}", "%d", "%(port)s", "PORT", "80$N", "*"].flatMap((port) =>
    ["?email=a@b.com", "/users/a@b.com", "/@scope/name", ";user=a@b"].map(
      (rest) => `http://localhost:${port}${rest}`,
    ),
  ),
  ...[`\${USER:-deploy}`, `\${A:-\${B:-deploy}}`, "{{user|default:deploy}}"].map(
    (user) => `ssh://${user}@host/x`,
  ),
  `postgres://\${DB_USER:-shop2}@/db`,
  `postgres://\${DB_USER:-app}@db/x`,
  "git+ssh://git@github.com:Acme/Shop2.git@v1.2",
  "file://C:/Users/ann/node_modules/@types",
  "https://example.com/@/home and http://localhost:5173/src@/a",
  ...[
    "$PW",
    `\${pw}`,
    "{pw}",
    "%s",
    "<pw>",
    "@pw1",
    '" + pw',
    '"+secret1+"',
    "'\" . $pw",
    "yourPassword",
  ].map((password) => `db?user=a&password=${password}`),
  "a=1;password=form.password;pwd=getcwd();password=null; password=args[1]; ok&&password==other",
  'connect(host=host, password=given); line.startsWith("password=")',
  "/login?showPassword=always",
  `{"d": "${made("", 43)}"}, {"kty": "EC", "x": "${made("", 43)}"}`,
  "const jwk = { kty: 'RSA', d: privateExponentInBase64, p: key.p };",
  ["AKIA", "IOSFODNN7EXAMPLE"].join(""),
  `aws_secret_access_key = ${["wJalrXUtnFEMI/K7MDENG", "bPxRfiCYEXAMPLEKEY"].join("/")}`,
  `ghp_${"x".repeat(36)}`,
  `sk-ant-api03-${"X".repeat(40)}`,
  "sk-proj-your-api-key-goes-right-here",
  "github_pat_validation_error_message",
  "const url = 'https://'+user+':'+pass+'@'+host; /:\\/\\/[^:]+:[^@]+@x/",
  `"integrity": "sha512-${hash(0)}", commit 3926d93b6fb924ee6ef8361a04c48d782ede6597`,
  `pem.replace("${edge("BEGIN")}", "")\n  .replace("${edge("END")}", "");\nnew PKCS8EncodedKeySpec(bytes);`,
  `It starts with ${edge("BEGIN")}, see src/main/java/com/example/security/KeyLoader, and ends with ${edge("END")}.`,
  `${edge("BEGIN")}\n...\n${edge("END")}`,
])("%s is left alone", (text) => {
  expect(redact(text)).toBe(text);
});

describe("a private key", () => {
  const pem = (key, type: string, more = {}) => key.export({ type, format: "pem", ...more }).trim();
  const rsa = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const curve = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;
  const locked = { cipher: "aes-128-cbc", passphrase: "open" };
  const armoured = (label: string, ...lines: string[]) =>
    [edge("BEGIN", label), ...lines, edge("END", label)].join("\n");
  const recognisable = [
    pem(rsa.privateKey, "pkcs1"),
    pem(rsa.privateKey, "pkcs8"),
    pem(rsa.privateKey, "pkcs8", locked),
    pem(curve, "sec1"),
    pem(curve, "pkcs8"),
    pem(generateKeyPairSync("ed25519").privateKey, "pkcs8"),
    armoured("OPENSSH PRIVATE KEY", btoa(`openssh-key-v1${"\0".repeat(37)}`), ...NOISE),
  ];
  const keys = [
    ...recognisable,
    pem(rsa.privateKey, "pkcs1", locked),
    armoured(
      "PGP PRIVATE KEY BLOCK",
      "Version: GnuPG v2",
      "Comment: a key",
      "",
      ...NOISE,
      "c2hvcnQ=",
      "=AbCd",
    ),
    ["Private-Lines: 4", ...NOISE, `Private-MAC: ${"0f".repeat(20)}`].join("\n"),
  ];

  function expectHidden(lines: string[], text: string): void {
    const redacted = redact(text);
    for (const line of lines.filter((one) => /^[\w+/=]{20,}$/.test(one)))
      expect(redacted).not.toContain(line.slice(4, 18));
    expect(redacted.split("\n")).toHaveLength(text.split("\n").length);
    expect(redact(redacted)).toBe(redacted);
  }

  test.each<[string, (lines: string[]) => string]>([
    ["with CRLF", (lines) => lines.join("\r\n")],
    ["indented", (lines) => lines.join("\n      ")],
    ["on one line", (lines) => lines.join(" ")],
    ["in JSON", (lines) => JSON.stringify({ key: lines.join("\n") })],
    ["in JSON with escaped slashes", (lines) => JSON.stringify(lines.join("\n")).replaceAll("/", "\\/")],
    ["in JSON twice", (lines) => JSON.stringify(JSON.stringify(lines.join("\n")))],
    ["in joined literals", (lines) => lines.map((line) => `"${line}\\n"`).join(" +\n  ")],
    ["in calls", (lines) => lines.map((line) => `key.append("${line}");`).join("\n")],
    ["in a comment", (lines) => lines.map((line) => `// ${line}`).join("\n")],
    ["in a diff", (lines) => lines.map((line) => `-${line}`).join("\n")],
    ["in search results", (lines) => lines.map((line, at) => `a/key.p8:${at}: ${line}`).join("\n")],
    ["cut short", (lines) => `${lines.slice(0, -2).join("\n")}…`],
    ["without its first line", (lines) => lines.slice(1).join("\n")],
  ])("is redacted %s", (_, write) => {
    for (const key of keys) expectHidden(key.split("\n"), `before\n${write(key.split("\n"))}\nafter`);
  });

  test("is known by its body alone, or encoded once more", () => {
    for (const key of recognisable) {
      const body = key.split("\n").slice(1, -1);
      expectHidden(body, `It holds \`${body.join("\n")}\`.`);
    }
    expect(redact(`client-key-data: ${btoa(recognisable[0])}`)).toBe("client-key-data: [REDACTED]");
  });

  const wrapped = (text: string) => btoa(text).replace(/.{76}(?=.)/g, "$&\n  ");

  test.each<[string, (text: string) => string]>([
    ["base64", btoa],
    ["base64 for URLs", (text) => Buffer.from(text).toString("base64url")],
    ["wrapped base64", wrapped],
    ["base64 twice", (text) => btoa(btoa(text))],
    ["percent signs", encodeURIComponent],
    ["a form's encoding", (text) => new URLSearchParams({ "": text }).toString().slice(1)],
    ["base64 and then percent signs", (text) => encodeURIComponent(btoa(text))],
  ])("is redacted in %s, alone or in a service account's file", (_, encode) => {
    const files = keys.flatMap((key, n) => [
      key,
      JSON.stringify({ type: "service_account", project_id: "x".repeat(n), private_key: key }, null, 2),
    ]);
    for (const encoded of [...files, JSON.stringify(curve.export({ format: "jwk" }))].map(encode)) {
      const text = `KEY="${encoded}"\nNEXT=1`;
      expect(redact(text)).toMatch(/^KEY="[^\n]*\[REDACTED\][\s\S]*"\nNEXT=1$/);
      expect(redact(text).split("\n")).toHaveLength(text.split("\n").length);
      // The middle of each is key, whatever stands around it.
      const middle = Math.floor(encoded.length * 0.6);
      expect(redact(text)).not.toContain(encoded.slice(middle, middle + 12));
      expect(redact(text).replaceAll("[REDACTED]", "").length).toBeLessThan(40 + text.length / 10);
    }
    const open = encode(JSON.stringify({ certificate: rootCertificates[0] }));
    expect(redact(open)).toBe(open);
  });

  test.each<[string, (jwk: object) => string]>([
    ["JSON", (jwk) => JSON.stringify(jwk, null, 2)],
    ["a string", (jwk) => JSON.stringify(JSON.stringify(jwk))],
    ["code", (jwk) => inspect(jwk)],
    ["YAML", (jwk) => stringify(jwk)],
  ])("loses its private members as a JWK in %s, and keeps the public ones", (_, write) => {
    for (const key of [rsa.privateKey, curve, createSecretKey(NOISE[0], "base64")]) {
      const jwk = key.export({ format: "jwk" });
      const secret = ["d", "p", "q", "dp", "dq", "qi", "k"].flatMap((name) => jwk[name] ?? []);
      expect(redact(write(jwk))).toBe(
        secret.reduce((text, one) => text.replace(one, "[REDACTED]"), write(jwk)),
      );
    }
  });

  test("is redacted line for line, so that citations below it keep their numbers", () => {
    const text = ["key:", edge("BEGIN"), made("", 64), edge("END"), "after"];
    expect(redact(text.join("\n"))).toBe("key:\n[REDACTED]\n[REDACTED]\n[REDACTED]\nafter");
    expect(redact(text.join("\n+  "))).toBe("key:\n+  [REDACTED]\n+  [REDACTED]\n+  [REDACTED]\n+  after");
  });

  test("takes no certificate or public key with it", () => {
    const open = [...rootCertificates, pem(rsa.publicKey, "spki"), pem(rsa.publicKey, "pkcs1")].join("\n");
    // A `+` or `/` that starts a line is kept, as it may be a diff's or a comment's, and a random key has some.
    const key = keys[0].replace(/^[+/]/gm, "A");
    const redacted = redact([open, key, open].join("\n"));
    expect(redacted.replace(/(\[REDACTED\]\n)+/, "") === `${open}\n${open}`).toBe(true);
  });

  test("of our own leaves alone the code that names its first line", () => {
    const code = `startsWith("${edge("BEGIN")}")`;
    expect(credentialRedactor([keys[0]])(code)).toBe(code);
  });
});

test.each([
  ...["A", " ", "eyJ-", "://a:", "ghs_1_", "xoxb-1", `${edge("BEGIN")}\n`, `${NOISE[0]}\n`],
  ...[
    "://{",
    "://{a}{a}:a/",
    "a:",
    "a:/",
    ";password=",
    ";password=a.",
    "%25",
    "25",
    "kty d:",
    `kty d${" ".repeat(993)}`,
  ],
])("a megabyte of %j takes no time to speak of", (unit) => {
  const started = performance.now();
  redact(`${edge("BEGIN")}\n${unit.repeat(1e6 / unit.length)}`);
  expect(performance.now() - started).toBeLessThan(3_000);
});
