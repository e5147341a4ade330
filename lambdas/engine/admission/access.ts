/** The gate's rules for who may touch what. With no rules, or none that name a caller, IAM alone decides. */
import { isAmong, matches } from '../../../model/rules/callers.ts';
import type { Rules, Team } from '../../../model/rules/schema.ts';
import type { Caller } from '../caller.ts';
import { Refusal } from '../requests/refusal.ts';
import type { Services } from '../services.ts';

/** What a team can have. Each is a list in the rules file. */
export type Holding = 'resources' | 'secrets' | 'accounts' | 'workspaces';

const teamHas = (team: Team, holding: Holding, name: string): boolean =>
  (team[holding] ?? [team.name, ...team.resources]).some((pattern) => matches(pattern, name));

export class Access {
  /** An admin, or a reader who only reads. */
  readonly isUnlimited: boolean;
  readonly #caller: Caller;
  readonly #rules: Rules | undefined;
  readonly #teams: Team[];

  constructor({ rules }: Pick<Services, 'rules'>, caller: Caller) {
    const { admins, readers, teams } = rules ?? {};
    const isOpen = (admins ?? readers ?? teams) === undefined;
    this.isUnlimited =
      isOpen || isAmong(admins, caller.name) || (caller.onlyReads === true && isAmong(readers, caller.name));
    this.#caller = caller;
    this.#rules = rules;
    this.#teams = teams?.filter(({ callers }) => isAmong(callers, caller.name)) ?? [];
  }

  has(holding: Holding, name: string): boolean {
    return this.isUnlimited || this.#teams.some((team) => teamHas(team, holding, name));
  }

  require(holding: Holding, name: string): void {
    if (this.has(holding, name)) return;
    this.requireMember();
    const teams = this.#teams.map((team) => team.name).join(' or ');
    throw this.#forbidden(`use the ${holding.slice(0, -1)} ${name}`, `it in the "${holding}" of the team ${teams}`);
  }

  /** For a thing that belongs to a resource, such as an object or an approval. The refusal does not name the resource. */
  requireOwnerOf(thing: string, resource: string | undefined): void {
    if (resource === undefined || this.has('resources', resource)) return;
    throw this.#forbidden(`use ${thing}`, 'the resource that it belongs to in the "resources" of a team of theirs');
  }

  /** For what would reach every team that uses the account. */
  requireSoleUse(account: string): void {
    this.require('accounts', account);
    const isShared = this.#rules?.teams?.some(
      (team) => !this.#teams.includes(team) && teamHas(team, 'accounts', account),
    );
    if (isShared) this.requireAdmin(`do that to the account ${account}, which other teams use too`);
  }

  requireMember(): void {
    if (this.isUnlimited || this.#teams.length > 0) return;
    const lists = this.#caller.onlyReads ? '"admins", "readers"' : '"admins"';
    throw this.#forbidden(
      this.#caller.onlyReads ? 'read this' : 'change this',
      `them in ${lists} or the "callers" of a team`,
    );
  }

  requireAdmin(action: string): void {
    if (!this.isUnlimited) throw this.#forbidden(action, 'them in "admins"');
  }

  #forbidden(action: string, missing: string): Refusal {
    return new Refusal('forbidden', `${this.#caller.name} may not ${action}. The rules would need ${missing}.`);
  }
}
