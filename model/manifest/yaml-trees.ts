/** The library's parser, kept from using much memory on any one document. */
import { Composer, CST, type Document, Lexer, Parser } from 'yaml';
import { LIMITS } from '../contract/limits.ts';
import { TOO_DEEP } from './syntax-messages.ts';

/** A document that is so far beyond a limit that it, and the rest of the text, was not parsed. */
export interface Overrun {
  overrun: string;
  start: number;
  end: number;
}

/** Within the limit on values, a sort of token occurs at most once for each value, or these once more for its key. */
const MOST_OF_ONE_TOKEN = 1.05 * LIMITS.values;
const ALSO_IN_KEYS = /scalar$|^(text|anchor|tag)$/;
const MOST_OPEN_NODES = 8 * LIMITS.nesting;
const UNCOUNTED = ['space', 'newline', 'comment'];

/** The library makes an Error of each stray character, and their stack traces would fill the heap. */
function withoutStackTraces<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function* tokensOf(text: string, onOverrun: (overrun: Overrun) => void): Generator<CST.Token> {
  const parser = new Parser();
  const counts = new Map<string, number>();
  let [start, previous] = [0, ''];
  for (const lexeme of new Lexer().lex(text)) {
    const type = previous === CST.SCALAR ? 'text' : (CST.tokenType(lexeme) ?? 'text');
    previous = lexeme;
    if (type === 'doc-start' || type === 'doc-end') {
      start = parser.offset;
      counts.clear();
    }
    const count = UNCOUNTED.includes(type) ? 0 : (counts.get(type) ?? 0) + 1;
    counts.set(type, count);
    if (parser.stack.length > MOST_OPEN_NODES) return onOverrun({ overrun: TOO_DEEP, start, end: parser.offset });
    if (count > MOST_OF_ONE_TOKEN && (count > 2 * MOST_OF_ONE_TOKEN || !ALSO_IN_KEYS.test(type))) {
      const overrun = `more than ${LIMITS.values} values, or as many stray characters`;
      return onOverrun({ overrun, start, end: parser.offset });
    }
    yield* parser.next(lexeme);
  }
  yield* parser.end();
}

/** One document at a time, with every scalar but null as text. */
export function* treesOf(text: string): Generator<Document.Parsed | Overrun> {
  const overruns: Overrun[] = [];
  // The library's own check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', customTags: ['null'], uniqueKeys: false });
  const documents = composer.compose(tokensOf(text, (overrun) => overruns.push(overrun)));
  for (;;) {
    const { done, value } = withoutStackTraces(() => documents.next());
    if (done) return yield* overruns;
    yield value;
  }
}
