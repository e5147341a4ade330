import type { InventoryItem } from '../../../simulators/cloud.ts';
import type { Manifest } from '../../bed/bed.ts';
import { edited, firstBase } from '../../conformance/edits.ts';
import type { Subject } from '../../conformance/subject.ts';
import { TIMEZONE } from './oracle/calendar.ts';
import type { Declaration, Rule, Values } from './oracle/terms.ts';

/** Translates between the oracle's words and one kind, by what the kind's test subject says. */
export class Specimen {
  readonly subject: Subject;
  name = 'subject';
  /** The sizes that the node group may have, from the smallest. */
  readonly sizes: number[];
  readonly canShrink: boolean;
  readonly #nodesPath: string;

  constructor(subject: Subject) {
    const { scaleOut, scaleIn } = subject.scenarios;
    const [path, most] = Object.entries(scaleOut)[0] ?? [];
    if (!path || typeof most !== 'number') throw new Error(`The scaleOut of ${subject.kind} must start with a count.`);
    const least = Number(scaleIn?.[path] ?? most - 2);
    this.subject = subject;
    this.sizes = Array.from({ length: most - least + 1 }, (_, index) => least + index);
    this.canShrink = scaleIn !== undefined;
    this.#nodesPath = path;
  }

  async manifestOf(declared: Declaration): Promise<Manifest> {
    const { nodes, team, shift, model, drift, protect, paused, retryHours, rules, ttlHours, expiresAt } = declared;
    const base = { ...firstBase(this.subject).manifest, name: this.name };
    const edits = { [this.#nodesPath]: nodes, 'tags.team': team, 'tags.shift': shift };
    return {
      ...(await edited(base, { ...edits, ...(model === 'second' && this.subject.scenarios.replace) })),
      policy: { drift, protect, paused, ...(retryHours && { retry: `${retryHours}h` }) },
      ...(rules.length > 0 && { schedule: { timezone: TIMEZONE, rules: rules.map((rule) => this.#ruleOf(rule)) } }),
      ...(ttlHours && { ttl: `${ttlHours}h` }),
      ...(expiresAt && { expires_at: new Date(expiresAt).toISOString() }),
    };
  }

  /** The inventory's name for the group that lives resize. */
  groupIn({ nodes }: InventoryItem): string {
    const groups = Object.keys(nodes);
    return groups.find((group) => this.#nodesPath.split('.').includes(group)) ?? groups[0] ?? '';
  }

  /** The inventory does not show the field that needs a replacement, so it is read from the request that builds. */
  modelIn(request: string): Values['model'] {
    return Object.values(this.subject.scenarios.replace).every((value) => request.includes(String(value)))
      ? 'second'
      : 'first';
  }

  #ruleOf({ days, hour, state, nodes, shift }: Rule): object {
    const set = { ...(nodes && { [this.#nodesPath]: nodes }), ...(shift && { 'tags.shift': shift }) };
    return { at: `0 ${hour} * * ${days.join()}`, state, ...(Object.keys(set).length > 0 && { set }) };
  }
}
