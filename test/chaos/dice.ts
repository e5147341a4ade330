import { createHash } from 'node:crypto';

/** Seeded choices. */
export class Dice {
  readonly #seed: string;
  #throws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** From `least` to `most`, both included. */
  between(least: number, most: number): number {
    const drawn = createHash('sha256')
      .update(`${this.#seed} ${this.#throws++}`)
      .digest()
      .readUInt32BE();
    return least + (drawn % (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }
}
