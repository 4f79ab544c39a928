import { formatList } from '../../core/messages.ts';
import { releaseBuffers } from '../../core/resources/arena.ts';
import { computeCapacity } from '../../math/arrays.ts';
import { listLeafPaths } from '../lookup/dotted-paths.ts';
import type { Role } from '../types.ts';
import type { ColumnLocation, DecodedValues, DecodingContext } from './decoder.ts';

/** The row buffer of a decoder: the first `length` elements of `values`. */
export abstract class BufferedDecoder<Kind extends DecodedValues> {
  missingCount = 0;
  protected values: Kind;
  protected length = 0;
  protected readonly location: ColumnLocation;
  protected readonly context: DecodingContext;
  protected readonly role: Role;
  readonly #capacity: number;

  constructor(location: ColumnLocation, context: DecodingContext, capacity: number, role: Role) {
    this.role = role;
    this.location = location;
    this.context = context;
    this.#capacity = capacity;
    this.values = this.allocate(0);
  }

  protected abstract allocate(length: number): Kind;

  /** A hint that lists the dotted paths into an object value. */
  protected formatPathHint(rawValue: unknown): string {
    const { column } = this.location;
    const paths = column ? listLeafPaths(column, rawValue, () => true).filter((path) => path !== column) : [];
    return paths.length > 0 ? ` Or name a value inside it: ${formatList(paths, 10)}.` : '';
  }

  /** Returns the part of the buffer for the next `n` rows, growing it if necessary. */
  protected reserveRows(n: number): Kind {
    if (this.length + n > this.values.length) {
      const grown = this.allocate(computeCapacity(this.values.length, this.length + n, this.#capacity));
      grown.set(this.values);
      releaseBuffers(this.values);
      this.values = grown;
    }
    this.length += n;
    return this.values.subarray(this.length - n, this.length) as Kind;
  }
}
