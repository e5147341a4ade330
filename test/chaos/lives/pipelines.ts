// What a repository's pipelines do between the acts. None of it asks for a write, so the oracle hears of none, and any effect is a breach.
import type { Dice } from '../dice.ts';
import type { Life } from './life.ts';
import { Breach } from './oracle/terms.ts';

const WORKSPACE = 'git';
const NAMES = ['subject', 'second', 'third'];

export class Pipelines {
  readonly #life: Life;
  /** Its own, so that the acts of a life do not depend on how many pipelines ran. */
  readonly #dice: Dice;
  #revision = 0;

  constructor(life: Life, dice: Dice) {
    this.#life = life;
    this.#dice = dice;
  }

  async perhapsRun(): Promise<void> {
    const { oracle, count } = this.#life;
    if (!oracle.account || !this.#dice.chance(40)) return;
    const act = this.#dice.pick(['an unrelated merge', 'a rename', 'a rename', 'a stale pipeline'] as const);
    const done = await (act === 'a stale pipeline' ? this.#runStale() : this.#merge(act));
    if (done) count(`life act: ${act}`);
  }

  async #merge(act: string): Promise<boolean> {
    const life = this.#life;
    const { bed, specimen, file } = life;
    const from = specimen.name;
    const name = act === 'a rename' ? this.#dice.pick(NAMES.filter((each) => each !== from)) : from;
    const manifest = { ...(await specimen.manifestOf(file)), name, renamed_from: from };
    const options = { workspace: WORKSPACE, revision: this.#revision + 1, onlyChanged: true };
    // Where an apply is unfinished, this would be an apply like any other.
    const plan = await life.ask('plan a merge', () => bed.api.plan(name, manifest, options));
    if (!plan?.left_alone) return false;
    const reply = await life.ask(`${act}, as ${name}`, () => bed.api.putResource(name, manifest, options));
    if (!reply) return false;
    if (reply.resource.uid !== life.oracle.account?.uid)
      throw new Breach('true report', `${act} made another resource.`);
    this.#revision += 1;
    specimen.name = name;
    return true;
  }

  async #runStale(): Promise<boolean> {
    if (this.#revision === 0) return false;
    const life = this.#life;
    const { bed, specimen, file } = life;
    const options = { workspace: WORKSPACE, revision: this.#revision - 1, replace: true };
    const manifest = await specimen.manifestOf({ ...file, nodes: specimen.sizes[0], team: 'stale' });
    const prunes = this.#dice.chance(30);
    const reply = await life.ask(`a stale pipeline ${prunes ? 'prunes' : 'applies'}`, () =>
      prunes ? bed.api.deleteResource(specimen.name, options) : bed.api.putResource(specimen.name, manifest, options),
    );
    if (reply) throw new Breach('authority', 'A request with an older revision was accepted.');
    return true;
  }
}
