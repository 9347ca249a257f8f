/** Each has a vendor's mark, so commit shas and digests never match. */
const TOKENS = [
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

/** A token may also follow an escape, as in `\n` or `%20`. */
export const TOKEN = new RegExp(
  String.raw`(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2})(?:${TOKENS.map(({ source }) => source).join("|")})`,
  "g",
);

const IS = String.raw`\\?["'\]]{0,2}[ \t]{0,40}(?:[:=,>]|=>|:=|[ \t])[ \t]{0,40}\\?["'\x60]?`;

/** Secrets known by what stands before them, which is the first group. The secret is the second. */
export const INTRODUCED = [
  String.raw`((?:secret[ _.-]?access[ _.-]?key|aws[_.-]?secret(?:[_.-]?key)?)${IS})([A-Za-z\d/+]{40})(?![A-Za-z\d/+])`,
  String.raw`((?:AKIA|ASIA)[A-Z\d]{16}["',:;\s]{1,20})(?![\da-f]{40})([A-Za-z\d/+]{40})(?![A-Za-z\d/+])`,
  String.raw`((?:session|security)[_-]?token${IS})([A-Za-z\d/+%]{100}[A-Za-z\d/+%=]*)`,
  String.raw`((?:Account|SharedAccess|storage)[_-]?Key${IS})([A-Za-z\d/+]{43,86}={1,2})`,
  String.raw`([?&;]sig=)([A-Za-z\d/+%]{43,90}(?:=|%3D))`,
  String.raw`(:_(?:authToken|auth|password)="?)([\w/+=-]{20}[\w/+=-]*)`,
  String.raw`(hooks\.slack\.com/(?:services|workflows|triggers)/)([\w/]{20}[\w/]*)`,
  String.raw`(discord(?:app)?\.com/api/webhooks/\d{1,20}/)([\w-]{60}[\w-]*)`,
].map((source) => new RegExp(source, "gi"));

/** A port with a query behind it is no password, nor is an image's tag with its digest. */
export const URL_PASSWORD =
  /(?<!docker|oci)(:\/\/[^\s/:?#"'`<>()[\]\\]{0,200}:)(?!\d{1,5}[?#,;&|)])([^\s/"'`<>\\]{1,1000})(?=@(?!sha\d+:)[\w[${<])/g;

const STAND_IN_TOKEN = [
  /example|placeholder|your[_-]/i,
  /(?:^.{0,6}|[_./-])(?:x{8,200}|0{8,200})=*$/i,
  // A name in code, such as `github_pat_validation_error_message`.
  /^[a-z]{1,15}(?:[_-][a-z]{1,15}){3,20}$/i,
];

const STAND_IN_PASSWORD = [
  // A variable, a template's field or a pattern, in any of the common syntaxes.
  /[$#]\{|\$\(|\{\{|^\{.*\}$|^\[.*\]$|^\(.*\)$|^\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_:]+|\d)$|^%(?:\(\w+\))?[sv]$|^%\w+%$/,
  /^(?:.{1,3}|x+|[*.…•]+)$/i,
  /^(?:(?:my|your|the|some|db|user|app|test|example|api|access|secret)[_-]?){0,3}(?:pass(?:word|wd)?|pwd?|secret|token|key)(?:[_-]?here)?$/i,
  /^[A-Z_]*(?:PASSWORD|PASS|SECRET|TOKEN|KEY|PAT)_*$/,
  /^(?:change[_-]?(?:me|it|this)|example|placeholder|redacted|test|port|x-oauth-basic|postgres|root|admin|guest)$/i,
];

/** Whether it only shows where a token goes. */
export function isStandInToken(token: string): boolean {
  return STAND_IN_TOKEN.some((pattern) => pattern.test(token));
}

/** Whether it only shows where a password goes, or is a default that everyone knows. */
export function isStandInPassword(password: string): boolean {
  return STAND_IN_PASSWORD.some((pattern) => pattern.test(password));
}
