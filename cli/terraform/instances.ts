import { asBlock, asList, type Block, own } from '../../model/spec/paths.ts';
import type { PathStep, ShownModule, ShownPlan, StateFile } from './formats.ts';
import { subscript, withoutSubscripts } from './syntax.ts';

/** One instance of a Terraform resource, whichever form it was read from. */
export interface Instance {
  address: string;
  type: string;
  attributes: Block;
  /** Mirrors `attributes`, with `true` at each value or whole block that is sensitive. */
  sensitive: unknown;
  /** Likewise for what a plan does not know yet. */
  unknown?: unknown;
  /** What the configuration sets, outside dynamic blocks. Only a plan has it. */
  expressions?: unknown;
  /** Its provider's region, where a plan shows it. */
  region?: string;
  /** False where a plan has yet to create it. */
  exists: boolean;
  /** Why it is not an object to take over, whatever its type. */
  skip?: string;
  note?: string;
}

interface Identity {
  mode: string;
  type: string;
  name: string;
}

const TAINTED = 'Terraform has marked it tainted and would replace it. The manifest adopts it as it is.';

function identify(
  module: string | undefined,
  { mode, type, name }: Identity,
  key: string | number | undefined,
  deposed: string | undefined,
): Pick<Instance, 'address' | 'type' | 'skip'> {
  const resource = [module, mode === 'data' && 'data', type, name].filter(Boolean).join('.');
  const address = key === undefined ? resource : resource + subscript(key);
  if (mode !== 'managed') return { address, type, skip: 'a data source' };
  return { address, type, skip: deposed && 'an old object that Terraform is about to destroy' };
}

function marked(marks: unknown, [step, ...rest]: PathStep[]): unknown {
  const key = typeof step?.value === 'object' ? step.value.value : step?.value;
  // A set's member is indexed by its whole value, so there the mark falls on the set.
  if (marks === true || key === undefined || typeof key === 'object') return true;
  return { ...asBlock(marks), [String(key)]: marked(own(asBlock(marks), String(key)), rest) };
}

export function instancesOfState({ resources }: StateFile): Instance[] {
  return resources.flatMap((resource) =>
    resource.instances.map((instance) => ({
      ...identify(resource.module, resource, instance.index_key, instance.deposed),
      attributes: instance.attributes ?? {},
      sensitive: (instance.sensitive_attributes ?? []).reduce<unknown>(marked, {}),
      exists: true,
      note: instance.status === 'tainted' ? TAINTED : undefined,
    })),
  );
}

export function instancesOfModule({ address, resources, child_modules = [] }: ShownModule): Instance[] {
  const direct = resources.map((resource) => ({
    ...identify(address, resource, resource.index, resource.deposed_key),
    attributes: resource.values ?? {},
    sensitive: resource.sensitive_values,
    exists: true,
    note: resource.tainted ? TAINTED : undefined,
  }));
  return [...direct, ...child_modules.flatMap(instancesOfModule)];
}

/** What exists is taken as it stands, since a pending edit would resize or rebuild it on the way in. */
export function instancesOfPlan(plan: ShownPlan): Instance[] {
  return plan.resource_changes.map((resource) => {
    const { actions, before, after, after_unknown, before_sensitive, after_sensitive } = resource.change;
    const identity = identify(resource.module_address, resource, resource.index, resource.deposed);
    const configured = configurationOf(plan, resource.module_address, resource);
    const common = { ...identity, region: regionOf(plan, configured), expressions: configured.expressions };
    if (!before) {
      return { ...common, attributes: after ?? {}, sensitive: after_sensitive, unknown: after_unknown, exists: false };
    }
    const edits = actions.includes('update') || actions.includes('create');
    return {
      ...common,
      attributes: before,
      sensitive: before_sensitive,
      exists: true,
      skip: identity.skip ?? (actions.join() === 'delete' ? 'the plan destroys it' : undefined),
      note: edits ? "The manifest has what exists now, without the plan's pending changes to it." : undefined,
    };
  });
}

function configurationOf({ configuration }: ShownPlan, module: string | undefined, wanted: Identity): Block {
  const calls = withoutSubscripts(module ?? '')
    .split('.')
    .filter((_, index) => index % 2 === 1);
  const holder = calls.reduce(
    (parent, call) => asBlock(asBlock(own(asBlock(parent.module_calls), call)).module),
    asBlock(configuration.root_module),
  );
  const matches = ({ mode, type, name }: Block): boolean =>
    mode === wanted.mode && type === wanted.type && name === wanted.name;
  return asList(holder.resources).map(asBlock).find(matches) ?? {};
}

/** A constant only: a plan lists what any other expression refers to, and not what it comes to. */
function regionOf({ configuration }: ShownPlan, resource: Block): string | undefined {
  const provider = asBlock(own(asBlock(configuration.provider_config), String(resource.provider_config_key)));
  const { constant_value: region } = asBlock(asBlock(provider.expressions).region);
  return typeof region === 'string' ? region : undefined;
}
