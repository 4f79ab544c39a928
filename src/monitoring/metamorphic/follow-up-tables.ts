import { formatList } from '../../core/messages.ts';
import { assertDistinctNames } from '../../core/names/distinct-names.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { rejectUnusedParameters } from '../../core/unused-parameters.ts';
import type { Warnings } from '../../core/warnings.ts';
import { Random } from '../../math/random.ts';
import { ColumnNameIndex } from '../../table/lookup/column-names.ts';
import type { JsonScalar, RawTable, Table } from '../../table/types.ts';
import { type ColumnChange, DEFAULT_RELATIVE_SD, perturbColumn } from './perturb.ts';

export type Perturbation = { name?: string } & (
  | ((ColumnChange | { type: 'shuffle' }) & { columns: string[] })
  | { type: 'reorder_rows' | 'reorder_columns' }
);

function validateOutputSize(
  { n, names, columns }: RawTable,
  perturbations: readonly Perturbation[],
  limits: Limits,
): void {
  const getTextLength = (value: JsonScalar) => (typeof value === 'string' ? value.length : 0);
  const longest = (values: JsonScalar[]) =>
    values.reduce<number>((maximum, value) => Math.max(maximum, getTextLength(value)), 0);
  let copy = n * names.join('').length;
  for (const values of columns) for (const value of values) copy += getTextLength(value);
  const known = new ColumnNameIndex(names);
  // At worst, every label that changes becomes the longest one.
  const added = (change: Perturbation, i: number) => {
    if (change.type === 'rename_labels') return n * change.columns.length * longest(Object.values(change.mapping));
    if (change.type !== 'flip_labels') return 0;
    const flipped = new Set(change.columns.map((name) => known.getIndex(name, `perturbations[${i}].columns`)));
    return [...flipped].reduce((all, position) => all + change.rate * n * longest(columns[position]), 0);
  };
  const text = perturbations.reduce((all, change, i) => all + copy + added(change, i), 0);
  assertWithinLimit(limits, 'returnedCells', n * names.length * perturbations.length, {
    parameter: 'perturbations',
    code: 'output_too_large',
    hint: 'Request fewer perturbations at a time, or send the table in parts.',
  });
  assertWithinLimit(limits, 'perturbedText', text, 'perturbations');
}

/** A random permutation other than the identity, if `size` > 1. */
function drawPermutation(size: number, random: Random): number[] {
  const order = Array.from({ length: size }, (_, i) => i);
  random.shuffle(order);
  return size > 1 && order.every((from, to) => from === to) ? drawPermutation(size, random) : order;
}

function toRecords(n: number, names: string[], columns: JsonScalar[][]): Record<string, JsonScalar>[] {
  // Copies of one template share a hidden class, and keep `__proto__` as an own property.
  const template = Object.fromEntries(names.map((name) => [name, null as JsonScalar]));
  return Array.from({ length: n }, (_, row) => {
    const record = { ...template };
    for (let column = 0; column < names.length; column++) record[names[column]] = columns[column][row];
    return record;
  });
}

async function applyPerturbation(
  source: RawTable,
  change: Perturbation,
  parameter: string,
  table: Table,
  random: Random,
) {
  const { n, names } = source;
  const columns = [...source.columns];
  if (!('columns' in change)) {
    const byRows = change.type === 'reorder_rows';
    const order = drawPermutation(byRows ? n : names.length, random);
    const reordered = <Item>(items: Item[]) => order.map((from) => items[from]);
    const n_changed = order.filter((from, to) => from !== to).length;
    if (byRows) return { names, columns: columns.map(reordered), source_rows: order, n_changed };
    return { names: reordered(names), columns: reordered(columns), n_changed: n_changed > 0 ? n : 0 };
  }
  const known = new ColumnNameIndex(names);
  const positions = [...new Set(change.columns.map((name) => known.getIndex(name, `${parameter}.columns`)))];
  // Columns share one permutation, so the columns of an encoded feature stay consistent.
  const order = change.type === 'shuffle' ? drawPermutation(n, random) : [];
  for (const position of positions) {
    const values = columns[position];
    columns[position] =
      change.type === 'shuffle'
        ? order.map((from) => values[from])
        : await perturbColumn({ rawValues: values, name: names[position], parameter, table }, change, random);
  }
  let n_changed = 0;
  for (let row = 0; row < n; row++) n_changed += +positions.some((at) => columns[at][row] !== source.columns[at][row]);
  return { names, columns, n_changed };
}

function resolvePerturbationNames(perturbations: readonly Perturbation[]): string[] {
  const names = perturbations.map(({ name, type }, i) => {
    return name ?? (perturbations.filter((other) => other.type === type).length > 1 ? `${type}_${i}` : type);
  });
  assertDistinctNames(names, 'perturbations');
  return names;
}

function applyNoiseDefaults(change: Perturbation): Perturbation {
  if (change.type !== 'noise') return change;
  if (change.sd === undefined) return { ...change, relative_sd: change.relative_sd ?? DEFAULT_RELATIVE_SD };
  rejectUnusedParameters(change, ['relative_sd'], 'beside `sd`');
  return change;
}

/** One changed copy of the table for each perturbation. Each starts from the original, with its own random stream. */
export async function buildFollowUpTables(
  table: Table,
  requested: readonly Perturbation[],
  seed: number,
  warnings: Warnings,
) {
  const perturbations = requested.map(applyNoiseDefaults);
  const titles = resolvePerturbationNames(perturbations);
  const source = await table.readAll();
  validateOutputSize(source, perturbations, table.limits);
  const seeds = new Random(seed);
  const tables = [];
  for (const [i, change] of perturbations.entries()) {
    const { name, type, ...settings } = change;
    const random = new Random(seeds.below(2 ** 32));
    const { names, columns, ...rest } = await applyPerturbation(source, change, `perturbations[${i}]`, table, random);
    tables.push({
      name: titles[i],
      type,
      settings,
      columns: names,
      ...rest,
      data: toRecords(source.n, names, columns),
    });
  }
  const unchanged = tables.filter(({ n_changed }) => n_changed === 0).map(({ name }) => name);
  if (unchanged.length > 0)
    warnings.add('nothing_changed', `${formatList(unchanged)} changed no row, so there is nothing to test.`);
  return { n: source.n, tables };
}
