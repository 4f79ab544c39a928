// Seeded changes to a table, for tests of robustness.

import { createInvalidParameterError, createValidationError } from '../../core/problem.ts';
import type { Random } from '../../math/random.ts';
import { computeMeanAndSd, dropMissing } from '../../math/vectors.ts';
import { toLabel } from '../../table/labels.ts';
import { createRole } from '../../table/roles.ts';
import type { JsonScalar, Label, LabelColumn, Table } from '../../table/types.ts';

export type ColumnChange =
  | { type: 'noise'; sd?: number; relative_sd?: number }
  | { type: 'scale'; factor: number }
  | { type: 'shift'; amount: number }
  | { type: 'missing' | 'flip_labels'; rate: number }
  | { type: 'rename_labels'; mapping: Record<string, string | number | boolean> };

/** A column to perturb, with the table that parses its values. */
export interface TargetColumn {
  rawValues: JsonScalar[];
  name: string;
  parameter: string;
  table: Table;
}

/** A random sample of `rows`, of size round(`rate` × length). */
function sampleRows(rows: number[], rate: number, random: Random): number[] {
  random.shuffle(rows);
  return rows.slice(0, Math.round(rate * rows.length));
}

async function readTargetColumn<Kind extends 'number' | 'label'>({ rawValues, name, table }: TargetColumn, kind: Kind) {
  const role = createRole(name, rawValues, kind, true);
  return (await table.read({ role }, { missing: 'error' })).columns.role;
}

async function transformNumbers(
  target: TargetColumn,
  createTransform: (values: Float64Array) => (value: number) => number,
) {
  const { values } = await readTargetColumn(target, 'number');
  const change = createTransform(values);
  return target.rawValues.map((original, row) => {
    if (Number.isNaN(values[row])) return original;
    const changed = change(values[row]);
    if (Number.isFinite(changed)) return changed;
    const detail = `\`${target.parameter}\` overflows in row ${row}. Use a smaller perturbation.`;
    throw createValidationError('overflow', detail, { parameter: target.parameter, column: target.name, row });
  });
}

function flipLabels(
  { rawValues, name, parameter }: TargetColumn,
  { codes, levels }: LabelColumn,
  rate: number,
  random: Random,
) {
  if (levels.length < 2) {
    const detail = `\`${parameter}\` flips labels to others of the same column, which has fewer than two. Use \`rename_labels\`.`;
    throw createValidationError('one_class', detail, { parameter, column: name });
  }
  const labelled = [...rawValues.keys()].filter((row) => codes[row] >= 0);
  const spelling: JsonScalar[] = [];
  for (const row of labelled) spelling[codes[row]] ??= rawValues[row];
  const flipped = [...rawValues];
  for (const row of sampleRows(labelled, rate, random)) {
    flipped[row] = spelling[(codes[row] + 1 + random.below(levels.length - 1)) % levels.length];
  }
  return flipped;
}

/** A `mapping` by normalised label, so that the key "1" finds 1, "1.0" and true. */
export function parseLabelMapping<Value>(mapping: Record<string, Value>, parameter: string): Map<Label, Value> {
  const byLabel = new Map(Object.entries(mapping).map(([key, value]) => [toLabel(key), value]));
  if (byLabel.size > 0 && byLabel.size === Object.keys(mapping).length) return byLabel;
  const detail = `\`${parameter}\` must name at least one label, and none twice: "1", "1.0" and "true" are one label.`;
  throw createInvalidParameterError(parameter, detail);
}

export const DEFAULT_RELATIVE_SD = 0.1;

/** Returns a perturbed copy of a column. Missing values are preserved. */
export async function perturbColumn(target: TargetColumn, change: ColumnChange, random: Random): Promise<JsonScalar[]> {
  switch (change.type) {
    case 'noise':
      return transformNumbers(target, (values) => {
        const [, columnSd] = computeMeanAndSd(dropMissing(values));
        const sd = change.sd ?? (change.relative_sd ?? DEFAULT_RELATIVE_SD) * (columnSd || 0);
        return (value) => value + sd * random.normal();
      });
    case 'scale':
      return transformNumbers(target, () => (value) => value * change.factor);
    case 'shift':
      return transformNumbers(target, () => (value) => value + change.amount);
    case 'missing': {
      const rawValues = [...target.rawValues];
      for (const row of sampleRows([...rawValues.keys()], change.rate, random)) rawValues[row] = null;
      return rawValues;
    }
    case 'flip_labels':
      return flipLabels(target, await readTargetColumn(target, 'label'), change.rate, random);
    case 'rename_labels': {
      const names = parseLabelMapping(change.mapping, `${target.parameter}.mapping`);
      return target.rawValues.map((original) =>
        original === null ? null : (names.get(toLabel(original)) ?? original),
      );
    }
  }
}
