import { LIMITS } from '../../model/contract/limits.ts';
import type { Pointer } from '../../model/manifest/documents.ts';
import { suggestion } from '../../model/manifest/spelling.ts';
import { TOO_DEEP } from '../../model/manifest/syntax-messages.ts';
import { isBlock } from '../../model/spec/paths.ts';
import type { InputProblem } from '../failures.ts';
import type { Source } from './sources.ts';
import { type Members, type Origin, problemFrom, type Traced } from './traced.ts';
import type { Variable, Variables } from './variable-values.ts';
import { VARIABLE_NAME } from './variables.ts';

const OPENING = '${var.';
const ESCAPED_OPENING = `$${OPENING}`;
const ONLY_A_VARIABLE = new RegExp(String.raw`^\$\{var\.(${VARIABLE_NAME})\}$`);
/** An escaped opening, a variable, or an opening that starts none. */
const PLACEHOLDER = new RegExp(String.raw`\$\$\{var\.|\$\{var\.(?:(${VARIABLE_NAME})\})?`, 'g');

const MOST_PROBLEMS = 50;
const MOST_NAMES_SUGGESTED_FROM = 1000;

class Stopped extends Error {}

function whyMissing(name: string, variables: Variables): string {
  const guess = suggestion(name, [...variables.keys()].slice(0, MOST_NAMES_SUGGESTED_FROM));
  const remedy = `give --var ${name}=VALUE or a --var-file, or write ${ESCAPED_OPENING} for the text itself`;
  return `var.${name} is not set; ${guess.startsWith('did you mean') ? guess : remedy}`;
}

function whySensitive({ name }: Variable): string {
  const store = `terraform output -raw ${name} | drover secret set ${name}`;
  return `var.${name} is a sensitive output, and a manifest holds no secret value; run "${store}" and write { secret: ${name} }`;
}

/** Whatever a variable holds counts as written where the variable is used. */
function inside(origin: Origin, segment: string | number, literal: boolean): Origin {
  if (!literal) return { ...origin, pointer: [...origin.pointer, segment], uses: [] };
  return { ...origin, uses: origin.uses.map((use) => ({ ...use, pointer: [...use.pointer, segment] })) };
}

/** Fills in the variables of one manifest and its bases, which together get the limits of one document. */
export class Expansion {
  readonly problems: InputProblem[] = [];
  values = 0;
  characters = 0;
  usedVariables = false;
  readonly #variables: Variables;
  #stopped = false;

  constructor(variables: Variables) {
    this.#variables = variables;
  }

  /** `value` is what the source has at the pointer. Undefined once there is any problem. */
  fill(value: unknown, source: Source, pointer: Pointer = []): Traced | undefined {
    try {
      const traced = this.#stopped ? undefined : this.#trace(value, { source, pointer, uses: [] }, 0, false);
      return this.problems.length > 0 ? undefined : traced;
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.#stopped = true;
      return undefined;
    }
  }

  #report(origin: Origin, message: string): void {
    if (this.problems.push(problemFrom(origin, message)) >= MOST_PROBLEMS) throw new Stopped();
  }

  #stop(origin: Origin, excess: string): never {
    this.#report(origin, `${excess}, once bases and variables are expanded`);
    throw new Stopped();
  }

  #counted(text: string, origin: Origin): string {
    this.characters += text.length;
    if (this.characters > LIMITS.manifestBytes) this.#stop(origin, `more than ${LIMITS.manifestBytes} bytes`);
    return text;
  }

  #lookUp(name: string, origin: Origin): Variable | undefined {
    this.usedVariables = true;
    const variable = this.#variables.get(name);
    if (variable) variable.isUsed = true;
    if (variable && !variable.sensitive) return variable;
    this.#report(origin, variable ? whySensitive(variable) : whyMissing(name, this.#variables));
    return undefined;
  }

  /** `literal` is set inside a variable's value, which is not expanded again. */
  #trace(value: unknown, origin: Origin, depth: number, literal: boolean): Traced {
    if (depth > LIMITS.nesting) this.#stop(origin, TOO_DEEP);
    if (++this.values > LIMITS.values) this.#stop(origin, `more than ${LIMITS.values} values`);
    if (Array.isArray(value)) {
      const items = value.map((item, index) => this.#trace(item, inside(origin, index, literal), depth + 1, literal));
      return { content: items, origin };
    }
    if (isBlock(value)) return { content: this.#members(Object.entries(value), origin, depth + 1, literal), origin };
    if (typeof value !== 'string') return { content: null, origin };
    const name = literal ? undefined : ONLY_A_VARIABLE.exec(value)?.[1];
    if (name === undefined) return this.#text(value, origin, literal);
    const variable = this.#lookUp(name, origin);
    if (!variable) return { content: null, origin };
    return this.#trace(variable.value, { ...origin, uses: [{ variable, pointer: [] }] }, depth, true);
  }

  #members(entries: [string, unknown][], outer: Origin, depth: number, literal: boolean): Members {
    const members: Members = new Map();
    for (const [written, value] of entries) {
      const origin = inside(outer, written, literal);
      const { content: key, origin: ofKey } = this.#text(written, origin, literal);
      if (key === '__proto__') this.#report(ofKey, '__proto__ cannot be a key');
      if (members.has(key)) this.#report(ofKey, `the key ${key} appears twice in one block; keep one`);
      members.set(key, this.#trace(value, origin, depth, literal));
    }
    return members;
  }

  #text(text: string, origin: Origin, literal: boolean): { content: string; origin: Origin } {
    this.#counted(text, origin);
    if (literal) return { content: text, origin };
    const uses: Origin['uses'] = [];
    const content = text.replace(PLACEHOLDER, (placeholder, name?: string) => {
      if (placeholder === ESCAPED_OPENING) return OPENING;
      if (name === undefined) {
        this.#report(origin, `a variable is written ${OPENING}NAME}; write ${ESCAPED_OPENING} for the text itself`);
      }
      const variable = name === undefined ? undefined : this.#lookUp(name, origin);
      if (!variable) return placeholder;
      const use = { variable, pointer: [] };
      uses.push(use);
      if (typeof variable.value === 'string') return this.#counted(variable.value, { ...origin, uses: [use] });
      const what = variable.value === null ? 'null' : 'a list or a map';
      this.#report({ ...origin, uses: [use] }, `var.${name} is ${what}, which cannot be part of a text or a key`);
      return placeholder;
    });
    return { content, origin: { ...origin, uses } };
  }
}
