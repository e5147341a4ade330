import type { ViolationView } from '../contract/views.ts';
import { hasMoreOfAnything } from '../cost/usage.ts';
import { money } from '../display/money.ts';
import type { Kind } from '../kind.ts';
import type { Manifest } from '../manifest/envelope.ts';
import { evaluateCondition } from './expressions.ts';
import type { Guardrail, Rules } from './schema.ts';
import {
  type CostFacts,
  type CostOf,
  lacksSpec,
  mentionsCost,
  type Scope,
  type Variant,
  variantsOf,
} from './variables.ts';
import { makesWorse } from './worse.ts';

const UNPRICED = 'its cost is not known, since a machine or a disk has no price';

/** A variant of a manifest that breaks a guardrail. */
interface Breach extends Variant {
  /** The expression that could not be evaluated, and why. */
  fault?: { field: 'when' | 'require'; reason: string };
}

/** The guardrails that the manifest breaks, in either mode. One that cannot be evaluated is broken. */
export function violationsOf(rules: Rules, kind: Kind, manifest: Manifest, costOf?: CostOf): ViolationView[] {
  const breachesOf = judge(kind, manifest, costOf);
  return rules.guardrails.flatMap((guardrail) => {
    const [breach] = breachesOf(guardrail);
    return breach ? [violation(guardrail, breach)] : [];
  });
}

/** Those of them that refuse it. One that the stored manifest breaks too refuses only an edit that makes that worse. */
export function denialsOf(
  rules: Rules,
  kind: Kind,
  manifest: Manifest,
  stored?: Manifest,
  costOf?: CostOf,
): ViolationView[] {
  const breachesOf = judge(kind, manifest, costOf);
  const storedBreachesOf = stored?.kind === manifest.kind ? judge(kind, stored, costOf) : () => [];
  return rules.guardrails.flatMap((guardrail) => {
    const breaches = guardrail.mode === 'deny' ? breachesOf(guardrail) : [];
    const tolerated = breaches.length > 0 ? storedBreachesOf(guardrail) : [];
    const isDearer = stored && growsUnpriced(guardrail, costOf?.(stored), costOf?.(manifest));
    const breach = breaches.find((after) => isDearer || tolerated.every((before) => isWorse(guardrail, before, after)));
    if (!breach) return [];
    const notes = tolerated.length > 0 ? ['the stored manifest breaks it too, but this edit makes that worse'] : [];
    return [violation(guardrail, breach, notes)];
  });
}

/** The variants are worked out once for all guardrails, and only if one asks. */
function judge(kind: Kind, manifest: Manifest, costOf?: CostOf): (guardrail: Guardrail) => Breach[] {
  let variants: Variant[] | undefined;
  return (guardrail) => {
    variants ??= variantsOf(kind, manifest, costOf?.(manifest));
    const breaches = variants.flatMap((variant) => breachIn(variant, guardrail) ?? []);
    // What needs the spec is judged once that has been read from the cloud.
    return lacksSpec(manifest) ? breaches.filter(({ fault }) => !fault) : breaches;
  };
}

function breachIn(variant: Variant, guardrail: Guardrail): Breach | undefined {
  const applies = evaluateCondition(guardrail.when ?? 'true', variant.scope);
  if (applies.fault !== undefined) return { ...variant, fault: { field: 'when', reason: applies.fault } };
  if (!applies.value) return undefined;
  const holds = evaluateCondition(guardrail.require, variant.scope);
  if (holds.fault !== undefined) return { ...variant, fault: { field: 'require', reason: holds.fault } };
  return holds.value ? undefined : variant;
}

function isWorse(guardrail: Guardrail, before: Breach, after: Breach): boolean {
  if (after.fault?.field === 'when' && before.fault?.field !== 'when') return true;
  return makesWorse({ before: before.scope, after: after.scope }, guardrail.require);
}

/** Without a price, only the machines and disks themselves can show that an edit costs more. */
function growsUnpriced({ when, require }: Guardrail, before?: CostFacts, after?: CostFacts): boolean {
  if (!before || !after || after.variables.priced || !mentionsCost(when, require)) return false;
  return (['most', 'peak'] as const).some((measure) => hasMoreOfAnything(after.usage[measure], before.usage[measure]));
}

function costNotes({ require }: Guardrail, scope: Scope): string[] {
  return (require.match(/\b(peak_)?monthly_cost\b/g) ?? []).flatMap((name) => {
    const amount = scope[name];
    return typeof amount === 'number' ? [`its ${name} is an estimated ${money(amount, String(scope.currency))}`] : [];
  });
}

function violation(guardrail: Guardrail, { at, fault, scope }: Breach, more: string[] = []): ViolationView {
  const text = guardrail.message?.trim() ?? `requires ${guardrail.require.trim().replace(/\s*\n\s*/g, ' ')}`;
  const notes = [
    ...(at ? [`under the schedule rule at "${at}"`] : []),
    ...(fault
      ? [
          `its "${fault.field}" could not be evaluated: ${fault.reason.replace(/^unknown variable: (.*monthly_cost|currency)$/, UNPRICED)}`,
        ]
      : []),
    ...new Set(costNotes(guardrail, scope)),
    ...more,
  ];
  const message = notes.length > 0 ? `${text} (${notes.join('; ')})` : text;
  return { guardrail: guardrail.name, mode: guardrail.mode, message };
}
