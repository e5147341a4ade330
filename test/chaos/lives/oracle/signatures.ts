// In a life with rules, all destruction needs a second person. This is what they have signed for.
import { isDeepStrictEqual } from 'node:util';
import type { Account } from './account.ts';
import type { AuthorityName } from './authorities.ts';
import type { Change, Declaration, Rule } from './terms.ts';

/** A guardrail keeps every object from having this tag. */
export const DENIED_TEAM = 'team-9';

export const isDenied = (change: Change): boolean =>
  (change.type === 'build' && change.values.team === DENIED_TEAM) ||
  (change.type === 'set' && change.to === DENIED_TEAM);

export class Signatures {
  #declarations: Declaration[] = [];
  #last = { apply: false, removal: false, override: false };
  #isSigned = false;

  /** A request was accepted, with a second person or without. */
  accepted(request: string, isSigned: boolean): void {
    this.#isSigned = isSigned;
    if (request === 'delete') this.#last.removal ||= isSigned;
    if (request === 'retry') this.#last.apply ||= isSigned;
    if (request === 'sleep' || request === 'wake') this.#last.override ||= isSigned;
  }

  /** That request brought this manifest. An edit that joins a running apply does not take its signature away. */
  declared(declared: Declaration, joins: boolean): void {
    if (this.#isSigned) this.#declarations.push(declared);
    this.#last.apply = this.#isSigned || (joins && this.#last.apply);
    this.#last.removal = false;
  }

  resourceEnded(): void {
    this.#declarations = [];
    this.#last = { apply: false, removal: false, override: false };
  }

  /** Whether somebody signed for what this authority now destroys. */
  covers(authority: AuthorityName, change: Change, { declared }: Account): boolean {
    const some = (test: (signed: Declaration) => unknown): boolean => this.#declarations.some(test);
    const allSigned = (rules: Rule[]): boolean =>
      rules.length > 0 &&
      rules.every((rule) => some((signed) => signed.rules.some((each) => isDeepStrictEqual(each, rule))));
    switch (authority) {
      case 'apply':
        return this.#last.apply;
      case 'delete':
        return this.#last.removal;
      case 'expiry':
        return some(({ ttlHours, expiresAt }) => ttlHours ?? expiresAt);
      case 'sleep':
        return this.#last.override || allSigned(declared.rules.filter(({ state }) => state === 'absent'));
      case 'rule':
        return change.type === 'set' && some(({ rules }) => rules.some(({ nodes }) => nodes === change.to));
      case 'drift':
        return some(({ drift }) => drift === 'enforce');
      default:
        return false;
    }
  }
}
