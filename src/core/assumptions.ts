type Value = string | number | boolean;

/** A parameter that was inferred. Sending it with this value does not change the result. */
export interface Assumption {
  parameter: string;
  value: Value | Value[] | null;
  why: string;
}

/** Collects inferred parameters. Only the first value of each is kept, so it is safe to add in a loop. */
export class Assumptions {
  readonly #byParameter = new Map<string, Assumption>();

  add(parameter: string, value: Assumption['value'], why: string): void {
    this.#byParameter.getOrInsert(parameter, { parameter, value, why });
  }

  list(): Assumption[] {
    return [...this.#byParameter.values()];
  }
}
