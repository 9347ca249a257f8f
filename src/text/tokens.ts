/** Each has a vendor's mark, so commit shas and digests never match. */
const MARKED = [
  // GitHub, GitLab
  /ghs_\d{1,20}_[\w-]{1,200}\.[\w-]{1,4000}\.[\w-]+/,
  /gh[pousr]_\w{30}\w*/,
  /github_pat_\w{22}\w*/,
  /gl(?:pat|dt|rt|ptt|cbt|oas|ft|imt|agent|soat)-[\w-]{20}[\w-]*(?:\.[\da-z]{2}\.[\da-z]{9})?/,
  // npm, PyPI, RubyGems, Docker Hub
  /npm_[A-Za-z\d]{36}[A-Za-z\d]*/,
  /pypi-Ag[\w-]{40}[\w-]*/,
  /rubygems_[\da-f]{48}/,
  /dckr_[po]at_[\w-]{27}[\w-]*/,
  // Anthropic, OpenAI, OpenRouter, Hugging Face, Groq, xAI
  /sk-(?:ant|proj|svcacct|admin|or-v1|None)-[\w-]{20}[\w-]*/,
  /sk-[A-Za-z\d]{32}[A-Za-z\d]*/,
  /(?:hf|api_org)_[A-Za-z\d]{34}[A-Za-z\d]*/,
  /(?:gsk_|xai-)[A-Za-z\d]{48}[A-Za-z\d]*/,
  // AWS
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/,
  /(?:ABSKQmVkcm9ja0FQSUtleS|bedrock-api-key-)[A-Za-z\d+/]{40}[A-Za-z\d+/=]*/,
  // Google
  /AIza[\w-]{35}(?![A-Za-z\d])/,
  /(?:GOCSPX-|ya29\.(?:[a-z]\.)?)[\w-]{28}[\w-]*/,
  // Azure: an application's secret, and a service's key
  /[\w~.-]{3}\dQ~[\w~.-]{31,34}/,
  /[A-Za-z\d]{52}JQQJ99[A-Za-z\d]{26}/,
  // Slack, Stripe, SendGrid, Shopify, DigitalOcean, age
  /(?:xox[abceoprs]|xapp)-\d[A-Za-z\d-]{9}[A-Za-z\d-]*/,
  /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{20}[A-Za-z\d]*/,
  /SG\.[\w-]{20,30}\.[\w-]{40}[\w-]*/,
  /shp(?:at|ca|pa|ss)_[\da-f]{32}/,
  /do[opr]_v1_[\da-f]{64}/,
  /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  // A signed JWT. It never starts inside a run of its own alphabet, which would take quadratic time.
  /(?<![_-])eyJ[\w-]+\.ey[\w-]+\.[\w-]{20}[\w-]*/,
];

const IS = String.raw`\\?["'\]]{0,2}[ \t]{0,40}(?:[:=,>]|=>|:=|[ \t])[ \t]{0,40}\\?["'\x60]?`;

/** Secrets known by what stands before them. */
const INTRODUCED = [
  String.raw`((?:secret[ _.-]?access[ _.-]?key|aws[_.-]?secret(?:[_.-]?key)?)${IS})([A-Za-z\d/+]{40})(?![A-Za-z\d/+])`,
  String.raw`((?:AKIA|ASIA)[A-Z\d]{16}["',:;\s]{1,20})(?![\da-f]{40})([A-Za-z\d/+]{40})(?![A-Za-z\d/+])`,
  String.raw`((?:session|security)[_-]?token${IS})([A-Za-z\d/+%]{100}[A-Za-z\d/+%=]*)`,
  String.raw`((?:Account|SharedAccess|storage)[_-]?Key${IS})([A-Za-z\d/+]{43,86}={1,2})`,
  String.raw`([?&;]sig=)([A-Za-z\d/+%]{43,90}(?:=|%3D))`,
  String.raw`(:_(?:authToken|auth|password)="?)([\w/+=-]{20}[\w/+=-]*)`,
  String.raw`(hooks\.slack\.com/(?:services|workflows|triggers)/)([\w/]{20}[\w/]*)`,
  String.raw`(discord(?:app)?\.com/api/webhooks/\d{1,20}/)([\w-]{60}[\w-]*)`,
].map((source) => new RegExp(source, "gi"));

/** A marked token may also follow an escape, as in `\n` or `%20`. */
const START = String.raw`(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2})`;

/** In each, the first group leads up to the secret, which is the second. */
export const TOKENS = [
  ...INTRODUCED,
  new RegExp(`(${START})(${MARKED.map(({ source }) => source).join("|")})`, "g"),
];

const VARIABLE = String.raw`\$(?:[A-Z_][A-Z\d_]*|[a-z_][a-z\d_]*|[A-Za-z_:.]+(?:\d+[A-Za-z_]*)?|\d)|%(?:\(\w+\))?[dsv]|%\w+%`;
const FIELD = String.raw`\{[^\n/}]{0,80}\}+|\(\w{1,80}\)`;
/** A colon within a field, as in `${USER:-app}`, does not end the user's name. */
const USER = String.raw`(?:[^\s/:?#"'\x60<>()[\]{}\\]|${FIELD}){0,200}`;
const PORT = String.raw`(?:\d{1,5}|\*|\w{0,20}(?:\bport|_port|PORT)|\[port\]|${VARIABLE}|${FIELD})`;
/** What follows a colon is no password if it is a port with more behind it, or a drive's first folder. */
const NOT_A_PATH = `(?!${PORT}{1,2}[/?#,;&|)]|/[A-Z]?[a-z_.-]+[/@])`;
const PLAIN = String.raw`[^\s"'\x60<>\\]`;
/** What a URL or a connection string has before a parameter. After a semicolon, a call or a member is code. */
const SEPARATOR = String.raw`[?&]|; ?(?!\w{3,8}=[a-z_$.]{1,80}(?:[([]|\.[a-z_]))|["'](?=\w{3,8}=[^\s"';]{1,200};)|(?:host|port|user|dbname)=[^\s,=]{1,100} `;

/** Grouped as `TOKENS` are. */
export const PASSWORDS = [
  new RegExp(
    String.raw`((?:${SEPARATOR})(?:ssl|keyStore|trustStore)?(?:password|passwd|pwd)=(?:["'](?=[a-z\d]))?)(?![=@:])([^\s&;"'\x60<>\\]{1,1000}(?<![).,]))`,
    "gi",
  ),
  // In a URL, up to the last `@` before a slash, or else to the first after one. An image's tag has a digest.
  new RegExp(
    String.raw`(?<!docker|oci)(://(?!git@)${USER}:)${NOT_A_PATH}((?:(?!/)${PLAIN}){1,1000}|(?:(?!@|://)${PLAIN}){1,200})(?=@(?!sha\d+:))`,
    "g",
  ),
  // Go's MySQL driver takes no scheme.
  new RegExp(
    String.raw`(\w:)(?<!\{[\w|]{1,80}:)(?!//)${NOT_A_PATH}((?:(?!:)${PLAIN}){1,200})(?=@(?:/\w|tcp\(|unix\())`,
    "g",
  ),
];

/** Whether it only shows where a token goes. */
export function isStandInToken(token: string): boolean {
  if (/example|placeholder|your[_-]|(?:^.{0,6}|[_./-])(?:x{8,200}|0{8,200})=*$/i.test(token)) return true;
  // A name in code, such as `github_pat_validation_error_message`.
  return /^[a-z]{1,15}(?:[_-][a-z]{1,15}){3,20}$/i.test(token);
}

const STAND_IN_PASSWORD = [
  // A variable, a template's field or a pattern, in any of the common syntaxes.
  new RegExp(String.raw`[$#]\{|\$\(|\{\{|^(?:\{.*\}|\[.*\]|\(.*\)|${VARIABLE})$`),
  /^(?:.{1,3}|x+|[*.…•]+)$/i,
  /^(?:(?:my|your|the|some|db|user|app|test|example|api|access|secret)[_-]?){0,3}(?:pass(?:word|wd)?|pwd?|secret|token|key)(?:[_-]?here)?$/i,
  /^[A-Z_]*(?:PASSWORD|PASS|SECRET|TOKEN|KEY|PAT)_*$/,
  /^(?:change[_-]?(?:me|it|this)|example|placeholder|redacted|test|null|none|port|x-oauth-basic|postgres|root|admin|guest)$/i,
];

/** Whether it only shows where a password goes, or is a default that everyone knows. */
export function isStandInPassword(password: string): boolean {
  return STAND_IN_PASSWORD.some((pattern) => pattern.test(password));
}
