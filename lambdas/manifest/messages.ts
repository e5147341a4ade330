import type * as z from 'zod';
import { isBlock } from '../spec/paths.ts';
import type { Shape } from '../spec/shape.ts';

const WANTED: Record<Shape['type'], string> = {
  block: 'one block of fields',
  list: 'a list',
  map: 'a map of keys to values',
  enum: 'one word',
  text: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  secret: '{ secret: NAME }',
  'text-or-secret': 'text or { secret: NAME }',
  'text-or-ref': 'an id or { ref: NAME }',
  anything: 'a value',
};

function shown(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (isBlock(value)) return 'a block';
  return value === '' ? 'blank' : JSON.stringify(String(value).slice(0, 60));
}

/** Words a schema's complaint so that it names the fix, and never repeats what may be a password. */
export function explain(issue: z.core.$ZodIssue, shape: Shape | undefined, value: unknown, secretName: string): string {
  if (!shape) return issue.message;
  const wanted = shape.type === 'enum' ? `one of ${shape.values.join(', ')}` : WANTED[shape.type];
  if (value === undefined && issue.code !== 'custom') return `is required; give ${wanted}`;
  if (shape.type === 'secret') {
    return `takes a reference, never the value: run "drover secret set ${secretName}" and write { secret: ${secretName} }`;
  }
  if (issue.code === 'invalid_key') return `is not a valid key: ${issue.issues[0]?.message}`;
  if (['invalid_type', 'invalid_value', 'invalid_union'].includes(issue.code) && /^Invalid/.test(issue.message)) {
    const choices = issue.code === 'invalid_value' ? `one of ${issue.values.join(', ')}` : wanted;
    return `must be ${choices}, not ${shown(value)}`;
  }
  if ((issue.code === 'too_small' || issue.code === 'too_big') && /^Too (small|big)/.test(issue.message)) {
    const small = issue.code === 'too_small';
    const limit = Number(small ? issue.minimum : issue.maximum);
    const exclusive = small ? 'more than' : 'less than';
    const bound = `${issue.inclusive === false ? exclusive : small ? 'at least' : 'at most'} ${limit}`;
    const unit = Array.isArray(value) ? 'item' : 'character';
    return typeof value === 'number'
      ? `must be ${bound}, not ${value}`
      : `must have ${bound} ${unit}${limit === 1 ? '' : 's'}`;
  }
  return issue.message;
}
