import { formatInteger } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import { allocateInt32, allocateUint8, resizeArray } from '../../core/resources/arena.ts';
import type { RoleBinding } from '../columns/decoder.ts';
import type { ReadOptions } from '../types.ts';

/**
 * Resolves every column and applies the `missing` policy. Returns the retained rows, or undefined if none is dropped.
 */
export function selectCompleteRows(
  bindings: RoleBinding[],
  n: number,
  { missing }: ReadOptions,
): Int32Array | undefined {
  let dropped: Uint8Array | undefined;
  for (const { role, location, decoder } of bindings) {
    const values = decoder.resolveValues();
    if (role.keepMissing || decoder.missingCount === 0) continue;
    dropped ??= allocateUint8(n);
    const isEncoded = values instanceof Int32Array;
    for (let row = 0; row < n; row++) if (isEncoded ? values[row] < 0 : Number.isNaN(values[row])) dropped[row] = 1;
    if (missing === 'drop') continue;
    const others = decoder.missingCount > 1 ? `, as are ${formatInteger(decoder.missingCount - 1)} more` : '';
    const hint = missing ? 'set `missing` to "drop" to exclude such rows' : 'remove those rows';
    const message = `is missing${others}. Fill them in, or ${hint}.`;
    throw location.createError('missing_values', dropped.indexOf(1), message);
  }
  if (!dropped) return undefined;
  const keep = allocateInt32(n);
  let size = 0;
  for (let row = 0; row < n; row++) if (dropped[row] === 0) keep[size++] = row;
  if (size === 0)
    throw createValidationError(
      'no_rows',
      'Every row has a missing value, so no rows remain. Check the named columns.',
    );
  return resizeArray(keep, size);
}

/** The number of dropped rows, weighted by the count column if there is one. */
export function countDroppedRows(bindings: RoleBinding[], n: number, keep: Int32Array): number {
  const counts = bindings.find(({ role }) => role.counts)?.decoder.resolveValues();
  let dropped = 0;
  for (let row = 0, next = 0; row < n; row++) {
    if (keep[next] === row) next++;
    else dropped += counts && counts[row] >= 0 ? counts[row] : 1;
  }
  return dropped;
}
