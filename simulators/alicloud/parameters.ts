import * as z from 'zod';
import { RpcError } from './api.ts';

/** A value is text in a dotted parameter, and has its own type inside a JSON one. */
export const flag = z.union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })]);

export const decimal = z.union([
  z.number(),
  z
    .string()
    .regex(/^-?\d+(\.\d+)?(e[-+]?\d+)?$/)
    .transform(Number),
]);

export function integer(least = 0, most = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  return decimal.pipe(z.int().min(least).max(most));
}

export const word = z.string().min(1);

export function json<Value>(schema: z.ZodType<Value>): z.ZodType<Value> {
  return z
    .string()
    .transform((text, context): unknown => {
      try {
        return JSON.parse(text);
      } catch {
        context.addIssue('it is not JSON');
        return z.NEVER;
      }
    })
    .pipe(schema);
}

/** Nests the dotted names and checks them. Where the real gateway would ignore an unknown name, this refuses it. */
export function parseParameters<Parameters>(schema: z.ZodType<Parameters>, flat: [string, string][]): Parameters {
  const garbled = flat.find(([, value]) => ['[object Object]', 'undefined'].includes(value));
  if (garbled) throw invalid(garbled[0], 'it was not serialised');
  const { data, error } = schema.safeParse(nest(flat), { reportInput: true });
  if (!error) return data;
  const [issue] = error.issues;
  const name = issue?.path.map((part) => (typeof part === 'number' ? part + 1 : String(part))).join('.') ?? '';
  if (issue?.input === undefined && issue?.code !== 'custom') {
    throw new RpcError('MissingParameter', `${name} is mandatory for this action.`);
  }
  throw invalid(name, issue.message);
}

export function invalid(name: string, why: string): RpcError {
  return new RpcError('InvalidParameter', `The specified parameter ${name} is not valid: ${why}.`);
}

function nest(flat: [string, string][]): unknown {
  const members = new Map<string, [string, string][]>();
  for (const [name, value] of flat) {
    if (name === '') return value;
    const [head = '', ...rest] = name.split('.');
    if (!members.has(head)) members.set(head, []);
    members.get(head)?.push([rest.join('.'), value]);
  }
  const positions = Array.from({ length: members.size }, (_, index) => String(index + 1));
  if (members.size > 0 && positions.every((position) => members.has(position))) {
    return positions.map((position) => nest(members.get(position) ?? []));
  }
  return Object.fromEntries([...members].map(([name, inside]) => [name, nest(inside)]));
}
