import { isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { eachDocument, type SyntaxProblem } from '../manifest/documents.ts';
import { checkRules } from './check.ts';
import type { Rules } from './schema.ts';

export type RulesProblem = SyntaxProblem & { path?: string };

export type RulesReading = { ok: true; rules: Rules } | { ok: false; problems: RulesProblem[] };

const EXPRESSION_LINE = /^[\s-]*(when|require):\s/;
const QUOTE_IT = `YAML misreads an expression that starts with !, a quote or a bracket, or that holds ": "; put all of it in single quotes, or on the next line after >-`;

/** Reads and checks the text of a rules file, in YAML or JSON. */
export function readRules(text: string): RulesReading {
  const [document, second] = eachDocument(text);
  if (!document) return refused([{ line: 1, message: 'the file is empty' }]);
  if (second) return refused([{ line: second.lineOf([]), message: 'a second document starts here; keep one' }]);
  if (document.value === undefined) return refused(document.problems.map((problem) => withAdvice(problem, text)));

  const { rules, findings } = checkRules(document.value);
  const misread = linesThatLoseANot(text);
  const problems: RulesProblem[] = [
    ...document.problems,
    ...misread.map((line) => ({ line, message: QUOTE_IT })),
    ...findings
      .map(({ pointer, message }) => ({ line: document.lineOf(pointer), path: pointer.join('.'), message }))
      .filter(({ line }) => !misread.includes(line)),
  ];
  return problems.length === 0 ? { ok: true, rules } : refused(problems);
}

function refused(problems: RulesProblem[]): RulesReading {
  return { ok: false, problems: problems.toSorted((one, other) => one.line - other.line) };
}

function withAdvice({ line, message }: SyntaxProblem, text: string): SyntaxProblem {
  const written = text.split(/\r\n?|\n/, line)[line - 1] ?? '';
  const isMisread = EXPRESSION_LINE.test(written) && /^\s*[!"'[{]|: /.test(written.replace(EXPRESSION_LINE, ''));
  return { line, message: isMisread ? QUOTE_IT : message };
}

/** `! public_ip` is valid YAML for `public_ip`, which would turn a guardrail into its opposite. */
function linesThatLoseANot(text: string): number[] {
  const lineCounter = new LineCounter();
  const lines: number[] = [];
  visit(parseDocument(text, { schema: 'failsafe', uniqueKeys: false, lineCounter }), {
    Pair(_index, { key, value }) {
      const isExpression = isScalar(key) && (key.value === 'when' || key.value === 'require');
      if (isExpression && isScalar(value) && value.tag) lines.push(lineCounter.linePos(key.range?.[0] ?? 0).line);
    },
  });
  return lines;
}
