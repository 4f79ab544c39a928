import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import {
  allocateFloat64,
  captureArena,
  releaseBuffers,
  resizeArray,
  runInArena,
  runInArenaAsync,
  runOutsideArena,
} from '../../../src/core/resources/arena.ts';
import { MemoryBudget } from '../../../src/core/resources/memory-budget.ts';
import { sum } from '../../../src/math/vectors.ts';

const isFreed = (array) => array.buffer.detached;

test('an arena frees its allocations, and a use after free throws', () => {
  let allocated = new Float64Array();
  runInArena(() => {
    allocated = allocateFloat64(4).fill(1);
  });
  expect(isFreed(allocated)).toBe(true);
  expect(() => sum(allocated)).toThrow(/after its arena scope/);
});

test('arrays in the result, and their views, move to the outer arena', () => {
  let view = new Float64Array();
  runInArena(() => {
    view = runInArena(() => [{ part: allocateFloat64(4).fill(1).subarray(2) }])[0].part;
    expect(sum(view)).toBe(2);
  });
  expect(() => sum(view)).toThrow(/after its arena scope/);
});

test('an opaque result retains all arrays of the arena', () => {
  const closure = runInArena(() => {
    const hidden = allocateFloat64(4).fill(1);
    return { total: () => sum(hidden) };
  });
  expect(closure.total()).toBe(4);
  expect(sum(runInArena(() => new Map([['a', allocateFloat64(4).fill(1)]])).get('a'))).toBe(4);
});

test('arrays allocated outside an arena or by the caller are never freed', () => {
  const callerArray = Float64Array.of(1, 2);
  let cached = new Float64Array();
  runInArena(() => {
    cached = runOutsideArena(() => allocateFloat64(4));
    runInArena(() => callerArray);
  });
  expect([callerArray, cached].map(isFreed)).toEqual([false, false]);
});

test('an array resized in an inner arena keeps its owner', () => {
  let growing = new Float64Array();
  runInArena(() => {
    growing = allocateFloat64(2).fill(1);
    runInArena(() => {
      growing = resizeArray(growing, 8);
    });
    expect(sum(growing)).toBe(2);
  });
  expect(isFreed(growing)).toBe(true);
});

test('interleaved requests free only their own arrays, even when one fails', async () => {
  const allocated = [];
  const request = (tickCount) =>
    runInArenaAsync(async () => {
      await nextTurn();
      const array = allocateFloat64(4).fill(tickCount);
      allocated.push(array);
      for (let tick = 0; tick < tickCount; tick++) await nextTurn();
      if (tickCount === 2) throw new Error('refused');
      return sum(array);
    });
  const responses = await Promise.allSettled([5, 1, 2].map(request));
  expect(responses.map(({ value, reason }) => value ?? reason.message)).toEqual([20, 4, 'refused']);
  expect(allocated.map(isFreed)).toEqual([true, true, true]);
});

test('a long loop in one arena does not retain every allocation', () => {
  const allocated = [];
  runInArena(() => {
    for (let i = 0; i < 40; i++) allocated.push(allocateFloat64(1e6));
  });
  expect(allocated.filter(isFreed).length).toBeLessThan(20);
});

test('a shared buffer is not freed by the request that resized it', async () => {
  let shared = new Float64Array(2);
  await runInArenaAsync(() => {
    shared = resizeArray(shared, 8);
  });
  expect(shared.length).toBe(8);
});

test('a cache filled from an inner arena is freed with the arena that owns it', () => {
  let cached = new Float64Array();
  runInArena(() => {
    const runInOuterArena = captureArena();
    runInArena(() => {
      cached = runInOuterArena(() => allocateFloat64(4));
    });
    expect(isFreed(cached)).toBe(false);
  });
  expect(isFreed(cached)).toBe(true);
});

describe('a request with a 10 MB budget', () => {
  const MB = 125_000;
  const runWithBudget = (compute) => runInArenaAsync(() => void compute(), new MemoryBudget(10e6));
  const createArray = (n, create) => Array.from({ length: n }, create);

  test.each([
    ['in its own arena', () => createArray(11, () => allocateFloat64(MB))],
    ['across arenas', () => [allocateFloat64(6 * MB), runInArena(() => allocateFloat64(5 * MB).length)]],
    ['in an array that grows', () => resizeArray(new Float64Array(1), 11 * MB)],
    [
      'including garbage-collected allocations',
      () => [runOutsideArena(() => allocateFloat64(6 * MB)), allocateFloat64(5 * MB)],
    ],
  ])('is rejected when it exceeds the budget %s', (_, compute) =>
    expect(runWithBudget(compute)).rejects.toMatchObject({ code: 'too_much_memory' }),
  );

  test.each([
    ['freed by an arena', () => createArray(30, () => runInArena(() => allocateFloat64(9 * MB).length))],
    ['released explicitly', () => createArray(30, () => releaseBuffers(allocateFloat64(9 * MB)))],
    [
      'replaced by resizing',
      () => createArray(9, (_, i) => i + 1).reduce((array, size) => resizeArray(array, size * MB), allocateFloat64(1)),
    ],
  ])('is not charged for memory %s', (_, compute) => expect(runWithBudget(compute)).resolves.toBeUndefined());
});
