import { Random } from '../../../src/math/random.ts';

/** Seeded choices for the request generator. */
export class FuzzRandom extends Random {
  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  list<Item>(length: number, createItem: (index: number) => Item): Item[] {
    return Array.from({ length }, (_, index) => createItem(index));
  }
}
