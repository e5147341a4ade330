import { isDeepStrictEqual } from 'node:util';
import { type Block, isBlock, own } from '../spec/paths.ts';
import type { Shape } from '../spec/shape.ts';
import type { Pointer } from './documents.ts';
import { BOOLEANS, NUMBER, suggestion } from './spelling.ts';

export interface Finding {
  pointer: Pointer;
  message: string;
}

/** Limited because each unknown field costs a search for the nearest known name. */
const MOST_UNKNOWN_FIELDS = 200;

/**
 * Brings a value to the types that its shape asks for, as Terraform does, and fills in defaults.
 * What cannot be brought there is left for the schema to refuse.
 */
export function coerce(shape: Shape, value: unknown, pointer: Pointer, findings: Finding[]): unknown {
  if (value === null || value === undefined) return undefined;
  if (shape.rule.emptyIsUnset && (value === '' || isDeepStrictEqual(value, []))) return undefined;
  switch (shape.type) {
    case 'anything':
      return value;
    case 'block':
      return coerceBlock(shape.fields, value, pointer, findings);
    case 'list': {
      const items = shape.item.type === 'block' && isBlock(value) ? [value] : value;
      if (!Array.isArray(items)) return value;
      return items.map((item, index) => coerce(shape.item, item, [...pointer, index], findings));
    }
    case 'map': {
      if (!isBlock(value)) return value;
      const entries = Object.entries(value).filter(([, member]) => member !== null);
      return Object.fromEntries(
        entries.map(([key, member]) => [key, coerce(shape.item, member, [...pointer, key], findings)]),
      );
    }
    default:
      return typeof value === 'object' ? value : coerceScalar(shape, String(value));
  }
}

function coerceScalar(shape: Shape, text: string): unknown {
  const word = text.trim().toLowerCase();
  if (shape.type === 'boolean') return own(BOOLEANS, word) ?? text;
  if (shape.type === 'integer' || shape.type === 'number') return NUMBER.test(word) ? Number(word) + 0 : text;
  if (shape.type !== 'enum' || shape.values.includes(text)) return text;
  return shape.values.find((value) => value.toLowerCase() === word) ?? text;
}

function coerceBlock(fields: Record<string, Shape>, given: unknown, pointer: Pointer, findings: Finding[]): unknown {
  const value: unknown = Array.isArray(given) && given.length <= 1 ? (given[0] ?? undefined) : given;
  if (!isBlock(value)) return value;
  const known = Object.entries(fields).flatMap(([name, { rule }]) => [name, ...(rule.formerly ?? [])]);
  for (const key of Object.keys(value).filter((name) => !known.includes(name))) {
    if (findings.length >= MOST_UNKNOWN_FIELDS) break;
    findings.push({ pointer: [...pointer, key], message: `unknown field; ${suggestion(key, Object.keys(fields))}` });
  }
  const members = Object.entries(fields).map(([name, shape]): [string, unknown] => {
    const member = coerceField(name, shape, value, pointer, findings);
    return [
      name,
      member ?? coerce(shape, shape.default ?? shape.rule.defaultFrom?.(value), [...pointer, name], findings),
    ];
  });
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}

function coerceField(name: string, shape: Shape, block: Block, pointer: Pointer, findings: Finding[]): unknown {
  let result = coerce(shape, own(block, name), [...pointer, name], findings);
  for (const former of shape.rule.formerly ?? []) {
    const written = own(block, former) ?? undefined;
    if (written === undefined || written === '') continue;
    const value = coerce(shape, shape.type === 'list' ? [written].flat() : written, [...pointer, former], findings);
    if (result !== undefined && !isDeepStrictEqual(result, value)) {
      findings.push({ pointer: [...pointer, former], message: `is an older spelling of ${name}; keep only ${name}` });
    }
    result ??= value;
  }
  return result;
}
