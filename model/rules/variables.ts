import type { Usage } from '../cost/usage.ts';
import type { Kind } from '../kind.ts';
import { withDefaultSettings } from '../manifest/defaults.ts';
import type { Manifest } from '../manifest/envelope.ts';
import { withValues } from '../manifest/schedule.ts';
import { type Block, isBlock } from '../spec/paths.ts';
import { shapeOf } from '../spec/shape.ts';
import { factsOf } from './facts.ts';

/** The CEL type of each variable. */
export type VariableTypes = Record<string, string>;

/** The value of each variable, as the CEL library takes it. */
export type Scope = Record<string, unknown>;

export const GUARDRAIL_VARIABLES: VariableTypes = {
  name: 'string',
  kind: 'string',
  cloud: 'string',
  account: 'string',
  region: 'string',
  external_id: 'string',
  ttl: 'string',
  expires_at: 'string',
  policy: 'map<string, dyn>',
  schedule: 'map<string, dyn>',
  spec: 'map<string, dyn>',
  manifest: 'map<string, dyn>',
  nodes: 'int',
  instance_types: 'list<string>',
  public_ip: 'bool',
  prepaid: 'bool',
  tags: 'map<string, string>',
  monthly_cost: 'double',
  peak_monthly_cost: 'double',
  currency: 'string',
  priced: 'bool',
};

export interface CostFacts {
  variables: { priced: false } | { priced: true; monthly_cost: number; peak_monthly_cost: number; currency: string };
  /** What the two figures are the price of. */
  usage: { most: Usage; peak: Usage };
}

/** Prices are looked up only for rules that may need them. */
export const mentionsCost = (...expressions: (string | undefined)[]): boolean =>
  expressions.some((expression) => /(?<![\w."'])((peak_)?monthly_cost|currency|priced)\b/.test(expression ?? ''));

/** Gives the cost of a manifest that is being judged, where the rules need it. */
export type CostOf = (manifest: Manifest) => CostFacts | undefined;

export const APPROVAL_VARIABLES: VariableTypes = { ...GUARDRAIL_VARIABLES, destroys: 'bool' };

/** What expressions see of the manifest as it is written, or with the values of one schedule rule. */
export interface Variant {
  scope: Scope;
  /** The `at` of that rule. */
  at?: string;
}

/** An import may leave its spec to be read from the cloud. */
export const lacksSpec = ({ spec }: Manifest): boolean => Object.keys(spec).length === 0;

/** The manifest as written comes first. Without a spec, the variables that come from one have no value. */
export function variantsOf(kind: Kind, given: Manifest, cost?: CostFacts): Variant[] {
  const manifest = withDefaultSettings(given);
  const settings = scopeOf({
    name: manifest.name,
    kind: kind.name,
    cloud: kind.cloud.name,
    account: manifest.account,
    region: manifest.region ?? '',
    external_id: manifest.external_id ?? '',
    ttl: manifest.ttl ?? '',
    expires_at: manifest.expires_at ?? '',
    policy: manifest.policy,
    schedule: manifest.schedule ?? { timezone: 'UTC', rules: [] },
  });
  const whole = mapOf(manifest);
  if (lacksSpec(manifest)) return [{ scope: { ...settings, manifest: whole } }];

  const shared = {
    ...settings,
    ...scopeOf(factsOf(kind, manifest)),
    ...cost?.variables,
  };
  const scopeWith = (block: Block): Scope => {
    const spec = mapOf(block);
    return { ...shared, spec, tags: spec.get('tags') ?? new Map(), manifest: new Map(whole).set('spec', spec) };
  };
  const scheduled = (manifest.schedule?.rules ?? []).flatMap(({ at, set }) =>
    set ? [{ at, scope: scopeWith(withValues(shapeOf(kind.schema), manifest.spec, set)) }] : [],
  );
  return [{ scope: scopeWith(manifest.spec) }, ...scheduled];
}

const scopeOf = (values: object): Scope => Object.fromEntries(mapOf(values));

/** A `Map`, since the library tells a plain object by its `constructor`, which is also a fair tag. */
function mapOf(block: object): Map<string, unknown> {
  const entries = Object.entries(block).filter(([, value]) => value !== undefined);
  return new Map(entries.map(([key, value]) => [key, celValueOf(value)]));
}

function celValueOf(value: unknown): unknown {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (Array.isArray(value)) return value.map(celValueOf);
  return isBlock(value) ? mapOf(value) : value;
}
