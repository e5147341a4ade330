// A life with rules. A team member makes its requests, strangers try them first, and a second person decides those that destroy.
import { ApiError, type ApprovalView, DroverClient, type Fetch } from '../../../client/index.ts';
import type { Dice } from '../dice.ts';
import type { Life } from './life.ts';
import { DENIED_TEAM, Signatures } from './oracle/signatures.ts';
import { Breach } from './oracle/terms.ts';

const role = (name: string): string => `arn:aws:iam::123456789012:role/${name}`;
const session = (name: string, person = 'ci'): string => `arn:aws:sts::123456789012:assumed-role/${name}/${person}`;

const RULES = {
  admins: ['arn:aws:iam::123456789012:user/operator'],
  readers: [role('audit')],
  teams: [
    {
      name: 'owners',
      callers: [role('owner-*')],
      resources: ['subject', 'second', 'third'],
      secrets: ['*'],
      accounts: ['default'],
    },
    { name: 'others', callers: [role('other-*')], resources: ['other-*'], secrets: ['other-*'], accounts: ['default'] },
  ],
  guardrails: [{ name: 'tagged', require: `tags.team != "${DENIED_TEAM}"` }],
  // The member's role may approve too, so that only being the requester keeps it from approving its own.
  approvals: [{ when: 'destroys', approvers: [role('sre'), role('owner-*')] }],
};
const MEMBER = session('owner-dev');
/** A session may be given any name, such as that of the members' role. */
const STRANGERS = [session('other-dev', 'owner-dev'), session('audit'), session('sre'), session('intern')];

export class Company {
  /** The member's. Where a request waits, it answers once the second person has decided. */
  readonly api: DroverClient;
  readonly #life: Life;
  readonly #dice: Dice;
  readonly #signatures = new Signatures();
  #undecided: ApprovalView[] = [];

  constructor(life: Life, dice: Dice) {
    this.#life = life;
    this.#dice = dice;
    life.bed.setRules(RULES);
    life.oracle.signatures = this.#signatures;
    // The transport would take a breach for a lost connection.
    const fetch: Fetch = (url, request) => this.#send(url, request).catch((breach) => life.breached(breach));
    this.api = new DroverClient({ endpoint: 'http://bed', attempts: 1, fetch });
  }

  async #send(...[url, request]: Parameters<Fetch>): ReturnType<Fetch> {
    const { bed, count } = this.#life;
    const [, name, verb = request.method === 'DELETE' ? 'delete' : 'apply'] =
      /resources\/([\w-]+)(?:\/(\w+))?/.exec(url) ?? [];
    if (verb === 'plan') return bed.fetchAs(MEMBER)(url, request);
    if (this.#dice.chance(30)) {
      const stranger = this.#dice.pick(STRANGERS);
      const { status } = await bed.fetchAs(stranger)(url, request);
      if (status !== 403) throw new Breach('rules', `${request.method} ${url} by ${stranger} was answered ${status}.`);
      count('life act: a stranger tries');
    }
    await this.#approveTooLate();

    const reply = await bed.fetchAs(MEMBER)(url, request);
    const body = JSON.parse(await reply.text());
    if (!body.approval) {
      if (reply.status < 300) this.#signatures.accepted(verb, false);
      return Response.json(body, { status: reply.status });
    }
    const decided = await this.#decide(body.approval);
    if (!decided) return Response.json({ code: 'conflict', detail: 'It was not approved.' }, { status: 409 });
    this.#signatures.accepted(verb, true);
    return Response.json({ operation: decided.operation, resource: await bed.api.getResource(name) });
  }

  async #decide(approval: ApprovalView) {
    const { bed, count } = this.#life;
    const { id } = approval;
    if (this.#dice.chance(30)) await this.#mustFail(session('owner-dev', 'someone-else'), id, 403);
    const decision = this.#dice.pick([...Array(8).fill('approve'), 'reject', 'ignore']);
    count(`life act: ${decision} a request`);
    if (decision === 'approve') return bed.as(session('sre')).approve(id);
    if (decision === 'reject') await bed.as(session('sre')).reject(id);
    // A repeat of the request gets the same approval, which may be decided then.
    this.#undecided.push(approval);
    return undefined;
  }

  async #approveTooLate(): Promise<void> {
    const lapsed = this.#undecided.filter(({ expires_at }) => Date.parse(expires_at) <= this.#life.now);
    this.#undecided = this.#undecided.filter((each) => !lapsed.includes(each));
    for (const { id } of lapsed) await this.#mustFail(session('owner-other'), id, 409);
  }

  async #mustFail(caller: string, id: string, status: number): Promise<void> {
    const outcome = await this.#life.bed
      .as(caller)
      .approve(id)
      .catch((error) => error);
    if (!(outcome instanceof ApiError) || outcome.status !== status)
      throw new Breach('rules', `${caller} was to get ${status} for approving ${id}.`);
  }
}
