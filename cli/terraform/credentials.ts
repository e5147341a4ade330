const WORD =
  '(pass(w(or)?d|phrase)|pwd|secret|token|credentials?|(secret|access|api|account|storage|private|shared|licen[cs]e)[._-]?key([._-]?id)?)';

/** `hive.metastore.password` names a secret; `dfs.block.access.token.enable` does not. */
const SECRET_SETTING = new RegExp(
  String.raw`(${WORD}|[._-]pass|jaas\.config)$|\.account\.key\.|^fs\.azure\.sas\.`,
  'i',
);

const SECRET_TEXT = [
  // password=x, "secret": "x", TOKEN: x
  new RegExp(String.raw`${WORD}(\\?["'])?[ \t]*[=:][ \t]*\S`, 'i'),
  // --password x
  new RegExp(String.raw`(^|\s)--?[\w.-]{0,40}(${WORD}|pass)\s+[^\s-]`, 'i'),
  // A login in a URL, a signed URL, an Authorization header
  /:\/\/[^\s/:@]+:[^\s/@]+@/,
  /[?&](sig|[\w-]{0,20}signature)=/i,
  /\b(Bearer|Basic) [\w+/.=-]{16}/,
  // A private key, an Alibaba, Tencent or AWS key id, an Azure storage key
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
  /\b(LTAI|AKID|AKIA)[A-Za-z\d]{12}/,
  /(^|[\s"'=])[A-Za-z\d+/]{86}==($|[\s"';])/,
];

const BASE64 = /^[A-Za-z\d+/\r\n]{16,}={0,2}\s*$/;

/** A shorter password could be any ordinary word. */
const SHORTEST_TO_SEARCH_FOR = 8;

/**
 * Whether text that nobody marked sensitive plainly holds a password or key.
 * `setting` is the name that it is the value of, and `known` are the passwords of the same resource.
 */
export function looksSecret(text: string, setting: string | undefined, known: string[]): boolean {
  if (/^(true|false)$/i.test(text)) return false;
  if (setting !== undefined && SECRET_SETTING.test(setting)) return true;
  const readings = BASE64.test(text) ? [text, Buffer.from(text, 'base64').toString()] : [text];
  return readings.some(
    (reading) =>
      SECRET_TEXT.some((pattern) => pattern.test(reading)) ||
      known.some((password) => password.length >= SHORTEST_TO_SEARCH_FOR && reading.includes(password)),
  );
}
