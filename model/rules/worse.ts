/** Decides whether an edit takes a manifest further from meeting an expression. */
import { isDeepStrictEqual } from 'node:util';
import { type ASTNode, Optional } from '@marcbachmann/cel-js';
import { Duration, UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { treeOf } from './expressions.ts';
import { bindingOf, operandsOf, outcomeOf } from './parts.ts';
import type { Scope } from './variables.ts';

interface Edit {
  before: Scope;
  after: Scope;
}

export const makesWorse = (edit: Edit, expression: string): boolean => isWorse(treeOf(expression), true, edit);

/** `wanted` is what the part has to be for the whole to hold. Each `!` turns it round. */
function isWorse(part: ASTNode, wanted: boolean, edit: Edit): boolean {
  if (outcomeOf(part, edit.after).value === wanted) return false;
  if (outcomeOf(part, edit.before).value === wanted) return true;
  return (
    hasWorsePart(part, wanted, edit) ??
    hasWorseItem(part, wanted, edit) ??
    hasWiderGap(part, edit) ??
    !isDeepStrictEqual(valuesRead(part, edit.before), valuesRead(part, edit.after))
  );
}

/** For `!`, `&&`, `||` and `?:`. */
function hasWorsePart(part: ASTNode, wanted: boolean, edit: Edit): boolean | undefined {
  if (part.op === '!_') return isWorse(part.args, !wanted, edit);
  if (part.op === '&&' || part.op === '||') return part.args.some((side) => isWorse(side, wanted, edit));
  if (part.op !== '?:') return undefined;
  const [condition, ifTrue, ifFalse] = part.args;
  const choice = outcomeOf(condition, edit.after).value;
  // The other branch asked nothing of the manifest before.
  if (choice !== outcomeOf(condition, edit.before).value) return true;
  return typeof choice === 'boolean' ? isWorse(choice ? ifTrue : ifFalse, wanted, edit) : undefined;
}

/** For a macro whose body has to be as wanted for every item: `all`, a negated `exists`, and `cel.bind`. */
function hasWorseItem(part: ASTNode, wanted: boolean, edit: Edit): boolean | undefined {
  const binding = bindingOf(part);
  const [body] = binding?.bodies ?? [];
  if (!binding || !body || !['bind', wanted ? 'all' : 'exists'].includes(binding.macro)) return undefined;
  const [failed, failing] = [edit.before, edit.after].map((scope) =>
    binding.scopesIn(scope)?.filter((item) => outcomeOf(body, item).value !== wanted),
  );
  if (!failed || !failing) return undefined;
  return !eachHasCounterpart(failing, failed, (after, before) => !isWorse(body, wanted, { before, after }));
}

/** No counterpart serves twice, or groups of 80 and 60 nodes could both grow to 80. */
function eachHasCounterpart(items: Scope[], others: Scope[], fits: (item: Scope, other: Scope) => boolean): boolean {
  const holders = new Map<Scope, Scope>();
  const place = (item: Scope, tried: Set<Scope>): boolean => {
    const canBeFreed = (other: Scope): boolean => {
      const holder = holders.get(other);
      return holder !== undefined && !tried.has(other) && fits(item, other) && place(holder, tried.add(other));
    };
    const counterpart = others.find((other) => !holders.has(other) && fits(item, other)) ?? others.find(canBeFreed);
    if (counterpart) holders.set(counterpart, item);
    return counterpart !== undefined;
  };
  return items.length <= others.length && items.every((item) => place(item, new Set()));
}

const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];

/** For a comparison of numbers, durations or times. It fails on both sides of the edit, so nearer is better. */
function hasWiderGap(part: ASTNode, edit: Edit): boolean | undefined {
  if (!COMPARISONS.includes(part.op)) return undefined;
  const [before, after] = [edit.before, edit.after].map((scope) => {
    const [left, right] = operandsOf(part).map((side) => quantityOf(outcomeOf(side, scope).value));
    return left === undefined || right === undefined ? undefined : Math.abs(left - right);
  });
  return before === undefined || after === undefined ? undefined : after > before;
}

function quantityOf(value: unknown): number | undefined {
  const isNumber = typeof value === 'bigint' || typeof value === 'number' || value instanceof UnsignedInt;
  return isNumber || value instanceof Date || value instanceof Duration ? Number(value) : undefined;
}

const LOOKUPS = ['id', '.', '.?', '[]', '[?]'];

/** What a part's outcome rests on. A key that is looked up in a map rests on that key alone, even if it is missing. */
function valuesRead(part: ASTNode, scope: Scope): unknown {
  const { value, fault } = outcomeOf(part, scope);
  if (part.op === 'call' && part.args[0] === 'has') return value === true;
  if (part.op === 'in') return [valuesRead(part.args[0], scope), value === true];
  if (LOOKUPS.includes(part.op) || (fault === undefined && typeof value !== 'boolean')) return comparable(value);
  const binding = bindingOf(part);
  if (!binding) return operandsOf(part).map((operand) => valuesRead(operand, scope));
  const perItem = binding.scopesIn(scope)?.map((item) => binding.bodies.map((body) => valuesRead(body, item)));
  return perItem ?? valuesRead(binding.source, scope);
}

/** The library's own classes keep their contents private, so any two of a class would look equal. */
function comparable(value: unknown): unknown {
  if (value instanceof Optional) return value.hasValue() ? comparable(value.value()) : undefined;
  return quantityOf(value) ?? value;
}
