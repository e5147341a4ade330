import type { Cloud } from './cloud.ts';
import type { Dialect } from './dialect.ts';
import type { Permissions } from './federation.ts';
import type { Kind } from './kind.ts';
import type { Block } from './spec/paths.ts';
import type { TrialRecipe } from './trial.ts';

/** The manifest that `drover init` prints: the least that builds a useful object, with ids that the simulators accept. */
export type Starter = (name: string) => { region?: string; spec: Block };

/** What the registry holds for a kind. Each loader uses `import()`, so a caller loads only the part that it needs. */
export interface KindEntry {
  /** Terraform's resource type. */
  name: string;
  /** A short name for people, such as "EMR v2". */
  title: string;
  loadKind(): Promise<Kind>;
  loadStarter(): Promise<Starter>;
  loadDialect(): Promise<Dialect>;
  /** The recipe is given only specs that the kind's schema has accepted. */
  loadTrialRecipe(): Promise<TrialRecipe<never>>;
}

/** A group of kinds that share a folder in `clouds/`. */
export interface Family {
  /** Also names its page in `docs/clouds/` and its files in `test/conformance/`. */
  name: string;
  /** Stated here as well as in each kind, so that a sweep can group resources by cloud without loading a kind. */
  cloud: Cloud['name'];
  /** How many objects `glanceAt` is given at once, on average at most. Up to 1,000, so that ten surveys fit a request to SQS. */
  surveySize: number;
  /** The least that its calls need. `drover trust` and its page in the manual both come from this. */
  loadPermissions(): Promise<Permissions>;
  kinds: KindEntry[];
  /** Resource types that people will look for, each with the reason that it is not supported. */
  retired?: Record<string, string>;
}
