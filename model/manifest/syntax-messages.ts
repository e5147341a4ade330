import type { ErrorCode } from 'yaml';
import { LIMITS } from '../contract/limits.ts';

export const TOO_DEEP = `nested more than ${LIMITS.nesting} levels deep`;

const QUOTE_IT = 'put the value in quotes';
const MISALIGNED = 'the indentation does not line up with the lines above, or a bracket above is not closed';

/** The parser's own words can repeat the text of a line, which may be a password, so they are never passed on. */
const BY_CODE: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: `a value that starts with * or & is read as an alias or an anchor; ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: 'a backslash starts an escape inside double quotes; double it, or use single quotes',
  BAD_INDENT: MISALIGNED,
  BAD_SCALAR_START: `a value cannot start with @, %, a comma or a backtick; ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `either the next line is indented too far, or this value holds ": " and needs quotes`,
  BLOCK_IN_FLOW: 'a comma or a closing bracket is missing',
  MULTILINE_IMPLICIT_KEY: 'expected "key: value", with a space after the colon',
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'a tab is used for indentation; YAML needs spaces',
  TAG_RESOLVE_FAILED: `a value that starts with ! is read as a YAML tag; ${QUOTE_IT}`,
};

const BY_MESSAGE: [RegExp, string][] = [
  [/^Missing closing/, 'a quote that opens here is never closed'],
  [/^Missing , /, 'a comma is missing'],
  [/^Flow (map|sequence)/, 'a bracket above is not closed'],
  [/^Implicit map keys need/, 'expected "key: value", with a space after the colon'],
  [/^(A block sequence|Sequence item|All )/, MISALIGNED],
  [/^Block scalar header/, `a value cannot start with | or >; ${QUOTE_IT}`],
];

/** Characters that look right and are not, which word processors, web pages and input methods bring in. */
const LOOK_ALIKES: [RegExp, string][] = [
  [
    /^ *[\u00a0\u2000-\u200b\u202f\u3000]/,
    'is indented with a non-breaking or wide space; retype it with plain spaces',
  ],
  [/^[ -]*\w+：/, 'has a full-width colon; write ":" and a space'],
  [/^[ -]*\w+:[\u00a0\u3000]/, 'has a non-breaking or wide space after the colon; retype it as a plain space'],
  [/^\s*\/[/*]/, 'JSON has no comments; remove it, or start it with #'],
  [/^[ -]*[\w.-]+ *= /, 'uses "=" as Terraform does; write "key: value"'],
  [/^```/, 'is a Markdown code fence; remove it'],
  [/^(<{7}|={7}|>{7})/, 'is a marker of an unresolved merge conflict'],
];

export function lookAlikeIn(line: string): string | undefined {
  const start = line.slice(0, 200);
  return LOOK_ALIKES.find(([pattern]) => pattern.test(start))?.[1];
}

/** Inside brackets, YAML takes a variable's brace for the start of a map. */
function isBareVariable(message: string, line: string): boolean {
  return (
    /^(Missing , or :|Unexpected flow-map-start)/.test(message) &&
    /\$\{var\./.test(line.replace(/"[^"]*"|'[^']*'/g, ''))
  );
}

export function explainSyntax({ code, message }: { code: ErrorCode; message: string }, line: string): string {
  if (isBareVariable(message, line)) return `a variable inside [ ] or { } needs quotes, as in ["\${var.NAME}"]`;
  const startsWithStar = /[:-] +\*\S* +[^#\s]/.test(line.slice(0, 200));
  if (code === 'MULTILINE_IMPLICIT_KEY' && /^\s*"\w+": /.test(line)) return 'a comma is missing at the end';
  return (
    lookAlikeIn(line) ??
    BY_MESSAGE.find(([pattern]) => pattern.test(message))?.[1] ??
    BY_CODE[startsWithStar ? 'BAD_ALIAS' : code] ??
    'is not valid YAML or JSON; check the quotes, brackets and indentation, and put a line of --- between manifests'
  );
}
