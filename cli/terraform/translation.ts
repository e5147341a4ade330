import type { Dialect } from '../../model/dialect.ts';
import { OWNER_TAG } from '../../model/kind.ts';
import { asBlock, asList, type Block, type Path, startsWith } from '../../model/spec/paths.ts';
import type { Shape } from '../../model/spec/shape.ts';
import {
  type Attribute,
  fieldsOf,
  isBlank,
  itemsOf,
  keysOf,
  memberOf,
  saysSomething,
  unwrapped,
} from './attributes.ts';
import { looksSecret } from './credentials.ts';
import type { Instance } from './instances.ts';
import { entryFor, listed } from './patterns.ts';

/** Stands where a person has to supply the value. No schema accepts it, so it cannot be applied by mistake. */
const GAP = 'fill_in';

const UNKNOWN = 'Terraform does not know this until it applies';
const LOST = 'the provider loses this from its state, so only your configuration has it';
const SENSITIVE = 'this is sensitive, and the field cannot refer to a secret';

const NO_FIELD = 'is set, but Drover has no such field';
const ONE_BLOCK = 'is given more than once, but Drover takes only the first';

/** Terraform's own attributes, which the manifest has outside its spec. */
const OUTSIDE_THE_SPEC = ['id', 'timeouts'];

const SYSTEM_TAG = /^(acs:|qcs:|tencentcloud:|aliyun)/;

/** A value that may not be written. It takes the nearest optional field around it out of the spec. */
const WITHHELD = Symbol('withheld');

interface Place {
  /** Items go by position here, since a key may itself be sensitive. */
  path: Path;
  /** The name of the setting that this is the value of, for a map entry or a config item. */
  setting?: string;
  /** Whether a field around this one can be left to the cloud. */
  dispensable: boolean;
}

export interface Findings {
  secrets: { path: Path; setting?: string; value: string; reference: { secret: string } }[];
  gaps: { path: Path; reason: string }[];
  withheld: Path[];
  /** Attributes that are set, and that the spec has no place for. */
  unplaced: { path: Path; reason: string }[];
  /** Lists whose order matters to the cloud and is lost in the state. */
  shuffled: Path[];
}

const takesSecrets = ({ type }: Shape): boolean => type === 'secret' || type === 'text-or-secret';

function passwordsIn(shape: Shape, value: unknown): string[] {
  if (Array.isArray(value))
    return value.flatMap((item) => passwordsIn(shape.type === 'list' ? shape.item : shape, item));
  if (shape.type === 'secret') return typeof value === 'string' ? [value] : [];
  const fields = shape.type === 'block' ? Object.entries(shape.fields) : [];
  return fields.flatMap(([name, child]) => passwordsIn(child, asBlock(value)[name]));
}

/** In `{ config_item_key, config_item_value }` or `{ name, value }`, what the value is called. */
function settingOf(name: string, block: Block): string | undefined {
  if (!name.endsWith('value')) return undefined;
  const setting = block[name.replace(/value$/, 'key')] ?? block.name;
  return typeof setting === 'string' ? setting : undefined;
}

/** Turns one instance's attributes into a spec. Outputs stay behind; anything else that the schema lacks is reported. */
export class Translation {
  readonly spec: Block;
  /** The references of the secrets are unnamed until the resource has a name. */
  readonly findings: Findings = { secrets: [], gaps: [], withheld: [], unplaced: [], shuffled: [] };
  readonly #dialect: Dialect;
  readonly #instance: Instance;
  readonly #passwords: string[];

  constructor(shape: Shape, dialect: Dialect, instance: Instance) {
    const { attributes: value, sensitive, unknown, expressions } = instance;
    this.#dialect = dialect;
    this.#instance = instance;
    this.#passwords = passwordsIn(shape, value);
    const root = { value, sensitive, unknown, expressions: [expressions] };
    this.spec = asBlock(this.#value(shape, root, { path: [], dispensable: false }));
  }

  #value(shape: Shape, attribute: Attribute, place: Place): unknown {
    if (attribute.unknown === true) return this.#gap(place, UNKNOWN);
    if (!attribute.value && listed(this.#dialect.lost, place.path)) return this.#gap(place, LOST);
    if (attribute.value === undefined || attribute.value === null) return undefined;
    if (shape.type === 'block' && itemsOf(attribute).slice(1).some(saysSomething)) {
      this.findings.unplaced.push({ path: place.path, reason: ONE_BLOCK });
    }
    if (shape.type === 'block') return this.#block(shape.fields, unwrapped(attribute), place);
    if (shape.type === 'list') return this.#list(shape, attribute, place);
    if (shape.type === 'map') return this.#map(shape.item, attribute, place);
    return this.#scalar(shape, attribute, place);
  }

  #block(fields: Record<string, Shape>, block: Attribute, place: Place): unknown {
    this.#reportUnknown(fields, block, place);
    // One sensitive value marks the whole set that holds it. A field that takes secrets is taken to be that value.
    const markIsExplained = block.sensitive === true && Object.values(fields).some(takesSecrets);
    const members = Object.entries(fields).map(([name, shape]) => {
      const holder = markIsExplained && !takesSecrets(shape) ? { ...block, sensitive: false } : block;
      return [name, this.#field(name, shape, holder, place)];
    });
    if (members.some(([, member]) => member === WITHHELD)) return WITHHELD;
    return Object.fromEntries(members.filter(([, member]) => member !== undefined));
  }

  #reportUnknown(fields: Record<string, Shape>, block: Attribute, around: Place): void {
    const known = Object.entries(fields).flatMap(([name, { rule }]) => [name, ...(rule.formerly ?? [])]);
    for (const name of keysOf(block).filter((key) => !known.includes(key))) {
      const path = [...around.path, name];
      if (listed(OUTSIDE_THE_SPEC, path) || listed(this.#dialect.outputs, path)) continue;
      if (saysSomething(memberOf(block, name))) this.findings.unplaced.push({ path, reason: NO_FIELD });
    }
  }

  #field(name: string, shape: Shape, block: Attribute, around: Place): unknown {
    const path = [...around.path, name];
    if (entryFor(this.#dialect.leftovers, path)?.(fieldsOf(block), this.#instance.attributes)) return undefined;
    const spellings = [name, ...(shape.rule.formerly ?? [])];
    const spelling = spellings.find((each) => this.#isSet(each, shape, memberOf(block, each), path));
    const needed = this.#instance.exists && entryFor(this.#dialect.neededToAdopt, path);
    if (spelling === undefined) return needed ? this.#gap({ ...around, path }, needed) : undefined;

    const optional = this.#instance.exists && !shape.required && shape.default === undefined;
    const place = { path, setting: settingOf(name, fieldsOf(block)), dispensable: around.dispensable || optional };
    const value = this.#value(shape, memberOf(block, spelling), place);
    if (value === WITHHELD && optional) return this.#withhold(path);
    if (listed(this.#dialect.sets, [...around.path, spelling]) && needsOrder(shape, value)) {
      this.findings.shuffled.push(path);
    }
    return isBlank(value) && !shape.required ? undefined : value;
  }

  #isSet(name: string, shape: Shape, { value, unknown, expressions }: Attribute, path: Path): boolean {
    if (unknown === true) return expressions.length > 0 || !this.#dialect.computed?.includes(name);
    if (shape.type === 'map' && !isBlank(unknown)) return true;
    if (isBlank(value)) return value === '' && shape.required;
    if (shape.required || (value !== 0 && value !== false)) return true;
    if (value === false) return (shape.default ?? shape.rule.resetsTo) === true;
    return listed(this.#dialect.realZeros, path);
  }

  #list(shape: Shape & { type: 'list' }, list: Attribute, { path, dispensable }: Place): unknown {
    // An older spelling may hold a single value.
    const attributes = Array.isArray(list.value) ? itemsOf(list) : [list];
    const items = attributes.map((item, index) =>
      this.#value(shape.item, item, { path: [...path, String(index)], dispensable }),
    );
    return items.includes(WITHHELD) ? WITHHELD : items.filter((item) => item !== undefined);
  }

  #map(item: Shape, map: Attribute, place: Place): Block {
    const isReserved = (key: string): boolean =>
      place.path.join() === 'tags' && (key === OWNER_TAG || SYSTEM_TAG.test(key));
    const entries = keysOf(map)
      .filter((key) => !isReserved(key))
      .map((key) => {
        const path = [...place.path, key];
        const value = this.#value(item, memberOf(map, key), { path, setting: key, dispensable: this.#instance.exists });
        return [key, value === WITHHELD ? this.#withhold(path) : value];
      });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  #scalar(shape: Shape, { value, sensitive }: Attribute, place: Place): unknown {
    const { path, setting } = place;
    const text = String(value);
    const isSecret = shape.type === 'secret' || sensitive === true || looksSecret(text, setting, this.#passwords);
    if (!isSecret || text === '') {
      const isNumeric = (shape.type === 'integer' || shape.type === 'number') && /^\d+$/.test(text);
      return isNumeric ? Number(text) : (entryFor(this.#dialect.tidy, path)?.(text) ?? value);
    }
    if (!takesSecrets(shape)) return place.dispensable ? WITHHELD : this.#gap(place, SENSITIVE);
    const reference = { secret: '' };
    this.findings.secrets.push({ path, setting, value: text, reference });
    return reference;
  }

  #gap({ path }: Place, reason: string): Block {
    this.findings.gaps.push({ path, reason });
    return { [GAP]: reason };
  }

  /** What was found inside the field goes with it. */
  #withhold(path: Path): undefined {
    const { findings } = this;
    const isOutside = (other: Path): boolean => !startsWith(other, path);
    findings.secrets = findings.secrets.filter((secret) => isOutside(secret.path));
    findings.shuffled = findings.shuffled.filter(isOutside);
    findings.withheld = [...findings.withheld.filter(isOutside), path];
    return undefined;
  }
}

function needsOrder({ rule }: Shape, value: unknown): boolean {
  return asList(value).length > 1 && (rule.ordered ?? !(rule.unordered || rule.key));
}
