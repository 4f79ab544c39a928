// A scoped arena for typed arrays. The garbage collector lets about 64 MB of dead buffers accumulate, and an isolate
// has 128 MB for all its requests. So an array from an `allocate*` function is freed when the scope that allocated it
// ends. Other arrays, including the caller's, are never modified or freed.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { MemoryBudget } from './memory-budget.ts';

export type ArenaArray = Float64Array | Int32Array | Uint8Array;

/**
 * Smaller arrays are left to the garbage collector. Tests set `minBytes` to 1 to detect use after free on small
 * samples.
 */
export const arenaOptions = { minBytes: 1 << 10 };

/** Above this a scope releases its oldest arrays to the garbage collector, so that a long unscoped loop cannot leak. */
const MAX_RETAINED_BYTES = 96_000_000;

class Scope {
  /** Each buffer with the arrays that are known to view it. Most scopes never need one. */
  held?: Map<ArrayBufferLike, ArrayBufferView[]>;
  readonly parent?: Scope;
  /** An upper bound on the retained bytes, since a buffer may have been freed already. */
  #bytes = 0;
  readonly footprint?: MemoryBudget;

  constructor(outer?: Scope, footprint = outer?.footprint) {
    this.parent = outer;
    this.footprint = footprint;
  }

  hold(buffer: ArrayBufferLike, views: ArrayBufferView[]): void {
    this.held ??= new Map();
    this.held.set(buffer, views);
    this.#bytes += buffer.byteLength;
    if (this.#bytes <= MAX_RETAINED_BYTES) return;
    this.#bytes = 0;
    for (const each of [...this.held.keys()].reverse()) {
      if (each.byteLength > 0 && this.#bytes + each.byteLength <= MAX_RETAINED_BYTES) this.#bytes += each.byteLength;
      else if (this.held.delete(each)) this.footprint?.abandon(each);
    }
  }

  count(buffer: ArrayBufferLike): void {
    this.footprint?.add(buffer);
  }

  /** Frees the buffers that `result` does not reference, and transfers the rest to the parent scope. */
  end(result: unknown): void {
    const { held } = this;
    if (!held) return;
    this.held = undefined;
    const retained = new Set<ArrayBufferLike>();
    const isPlainData = visitArrays(result, (array) => {
      retained.add(array.buffer);
      held.get(array.buffer)?.push(array);
    });
    for (const [buffer, views] of held) {
      if (isPlainData && !retained.has(buffer)) freeBuffer(buffer, views);
      else this.parent?.hold(buffer, views);
    }
  }
}

/** Visits the typed arrays in plain data. False if it meets a function or an instance, which may hide any array. */
function visitArrays(value: unknown, visit: (array: ArrayBufferView) => void, seen = new Set<object>()): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function';
  if (seen.has(value)) return true;
  seen.add(value);
  if (ArrayBuffer.isView(value)) visit(value);
  else if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return false;
  else return (Array.isArray(value) ? value : Object.values(value)).every((each) => visitArrays(each, visit, seen));
  return true;
}

/** A detached array reports length 0, so a loop over it would return a wrong result. This getter throws instead. */
const LENGTH_WHEN_FREED = {
  configurable: true,
  get() {
    throw new Error(
      'An array was used after its arena scope ended. Return it from the scope, or allocate it in `runOutsideArena`.',
    );
  },
};

function freeBuffer(buffer: ArrayBufferLike, views: ArrayBufferView[]): void {
  if (buffer.byteLength > 0) (buffer as ArrayBuffer).transfer(0);
  for (const view of views) Object.defineProperty(view, 'length', LENGTH_WHEN_FREED);
}

/** Requests interleave only at an `await`, which no synchronous scope spans, so a module variable is sufficient. */
let synchronousScope: Scope | undefined;
const asyncScopeStorage = new AsyncLocalStorage<Scope>();
const getCurrentScope = () => synchronousScope ?? asyncScopeStorage.getStore();

function runInScope<Result>(scope: Scope, compute: () => Result): Result {
  const before = synchronousScope;
  synchronousScope = scope;
  try {
    return compute();
  } finally {
    synchronousScope = before;
  }
}

/** Runs `compute`, then frees the arrays that it allocated, except those referenced by its result. */
export function runInArena<Result>(compute: () => Result): Result {
  const scope = new Scope(getCurrentScope());
  const result = runInScope(scope, compute);
  scope.end(result);
  return result;
}

/** Asynchronous `runInArena`. A request with a memory limit passes the budget that accounts for its allocations. */
export async function runInArenaAsync<Result>(
  compute: () => Result | Promise<Result>,
  footprint?: MemoryBudget,
): Promise<Result> {
  const scope = new Scope(getCurrentScope(), footprint);
  let result: Result | undefined;
  try {
    result = await asyncScopeStorage.run(scope, compute);
    return result;
  } finally {
    scope.end(result);
  }
}

class UnmanagedScope extends Scope {
  override hold(buffer: ArrayBufferLike): void {
    this.footprint?.abandon(buffer);
  }

  override count(buffer: ArrayBufferLike): void {
    this.footprint?.addGarbage(buffer.byteLength);
  }
}

/** Leaves the arrays that `compute` allocates to the garbage collector, for caches that outlive the current scope. */
export const runOutsideArena = <Result>(compute: () => Result): Result =>
  runInScope(new UnmanagedScope(getCurrentScope()), compute);

/** Returns a runner that allocates in the current scope whenever it is called, for caches that end with that scope. */
export function captureArena(): <Result>(compute: () => Result) => Result {
  const scope = getCurrentScope() ?? new UnmanagedScope();
  return (compute) => runInScope(scope, compute);
}

/** The memory budget of the current request, if it has one. */
export const getMemoryBudget = () => getCurrentScope()?.footprint;

/** Charges an array outside the arena to the memory budget, until it is released or the request ends. */
export function trackUnmanagedBuffer<Kind extends ArrayBufferView>(array: Kind): Kind {
  if (array.byteLength >= arenaOptions.minBytes) getCurrentScope()?.count(array.buffer);
  return array;
}

/** Registers a new array, such as the result of `slice` or `map`, with the current scope. */
export function registerBuffer<Kind extends ArrayBufferView>(array: Kind): Kind {
  if (array.byteLength >= arenaOptions.minBytes) getCurrentScope()?.hold(trackUnmanagedBuffer(array).buffer, [array]);
  return array;
}

export const allocateFloat64 = (length: number) => registerBuffer(new Float64Array(length));
export const allocateInt32 = (length: number) => registerBuffer(new Int32Array(length));
export const allocateUint8 = (length: number) => registerBuffer(new Uint8Array(length));

/** Reallocates `array` to `length` elements in the scope that owns it. The old array is freed. */
export function resizeArray<Kind extends ArenaArray>(array: Kind, length: number): Kind {
  if (length === array.length) return array;
  const old = array.buffer as ArrayBuffer;
  const moved = new (array.constructor as new (buffer: ArrayBuffer) => Kind)(
    old.transfer(length * array.BYTES_PER_ELEMENT),
  );
  let owner = getCurrentScope();
  while (owner && !owner.held?.delete(old)) owner = owner.parent;
  owner?.hold(moved.buffer, [moved]);
  return trackUnmanagedBuffer(moved);
}

/** Frees arrays immediately, in any scope. Used for input buffers, whose lifetime matches no scope. */
export function releaseBuffers(...arrays: ArrayBufferView[]): void {
  for (const array of arrays) if (array.byteLength >= arenaOptions.minBytes) freeBuffer(array.buffer, [array]);
}
