import * as v from 'valibot';
import {
  computeBucketRanges,
  computeHashBuckets,
  computeStratifiedBuckets,
  findBucketRange,
} from '../../ab/assignment.ts';
import { assertDistinctVariants } from '../../ab/variants.ts';
import { createInvalidParameterError, createValidationError } from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { getConstantByCode } from '../../math/codes.ts';
import * as s from '../../schema/primitives.ts';
import { createKeyRole, createRole } from '../../table/roles.ts';
import type { ColumnSource, IdColumn, LabelColumn } from '../../table/types.ts';
import { defineOperation } from '../runtime/operation.ts';
import * as ab from '../schemas/ab.ts';

const name = v.union([v.pipe(v.string(), v.nonEmpty(), v.maxLength(200)), s.number]);
const variant = v.strictObject({
  name,
  weight: s.defineOption(s.nonNegative, 'Its fraction of the units; equal by default.'),
});

function resolveWeights(variants: { weight?: number }[]): number[] {
  const specified = variants.flatMap(({ weight }) => weight ?? []);
  if (specified.length === 0) return variants.map(() => 1);
  if (specified.length === variants.length && specified.some((weight) => weight > 0)) return specified;
  const detail = 'Give a `weight` to every variant or to none, and make at least one of them positive.';
  throw createInvalidParameterError('variants', detail);
}

function getUnitStrata(units: IdColumn, strata: LabelColumn): Int32Array {
  const strataOrConflictRow = getConstantByCode(units, strata.codes);
  if (typeof strataOrConflictRow !== 'number') return Int32Array.from(strataOrConflictRow);
  const detail = `Row ${strataOrConflictRow} puts a unit in a second stratum. Give each unit one value of \`stratify\`.`;
  throw createValidationError('inconsistent_stratum', detail, { parameter: 'stratify', row: strataOrConflictRow });
}

/** Each id's text. An id that the request holds as a string is not decoded again. */
function getIdTexts(units: IdColumn, source: ColumnSource): string[] {
  const texts: string[] = [];
  for (let row = 0; texts.length < units.size; row++) {
    if (units.codes[row] < texts.length) continue;
    const original = typeof source === 'string' ? undefined : source[row];
    texts.push(typeof original === 'string' ? original : units.text(texts.length));
  }
  return texts;
}

export default defineOperation({
  path: '/v1/ab/assign',
  summary: 'Assign units to variants',
  description:
    "Hashes each unit with the experiment's salt, as GrowthBook's SDKs do, so a unit gets the same variant every time. With `stratify`, it balances the given list exactly instead.",
  parameters: {
    data: s.data,
    salt: s.withDescription(
      v.pipe(v.string(), v.maxLength(1000)),
      'A string unique to the experiment. Different salts assign independently.',
    ),
    units: s.withDescription(s.column, 'The ids to assign.'),
    variants: s.withDescription(
      v.pipe(v.array(v.union([name, variant])), v.minLength(1)),
      'Names, or objects with a weight.',
    ),
    coverage: s.defineSetting(
      s.proportion,
      1,
      'The fraction of units that enter the test. Raising it does not reassign any assigned unit.',
    ),
    stratify: s.defineOption(s.key, 'Balance the variants within each value of this column.'),
  },
  result: {
    assignments: s.defineRows({
      unit: s.withDisplay(s.label, 'verbatim'),
      variant: s.withDescription(v.nullable(ab.variantName), 'Null for a unit that is outside the test.'),
      bucket: s.verbatimNumber,
    }),
    variants: s.defineRows({ variant: ab.variantName, start: v.number(), end: v.number(), n: v.number() }),
    n_unassigned: v.number(),
    salt: v.string(),
    coverage: v.number(),
  },
  example: {
    salt: 'checkout-2027',
    units: ['u1', 'u2', 'u3', 'u4'],
    variants: [{ name: 'control' }, { name: 'one_page' }],
  },
  mainTable: ['assignments'],
  returnsRows: true,
  async run({ salt, units: source, stratify, coverage, ...request }, context) {
    const { limits } = context;
    const variants = request.variants.map((each) =>
      typeof each === 'object' ? each : { name: each, weight: undefined },
    );
    const names = variants.map((each) => each.name);
    assertDistinctVariants(names.map(String), 'variants', limits);
    const weights = resolveWeights(variants);
    const ranges = computeBucketRanges(weights, coverage).map((range, i) => ({ variant: names[i], ...range, n: 0 }));
    if ((computeBucketRanges(weights, 1).at(-1)?.end ?? 1) < 1 - 1e-9) {
      context.warnings.add(
        'weights_leave_gap',
        'The weights add up to just under 1, so a few units get no variant. Whole numbers such as 1, 1, 1 leave no gap.',
      );
    }

    if (typeof source !== 'string') assertWithinLimit(limits, 'assignedUnits', source.length, 'units');
    const roles = {
      units: { ...createRole('units', source, 'id'), verbatim: true },
      strata: createKeyRole('stratify', stratify, 'label'),
    };
    const { n, columns } = await (await context.table()).read(roles, {});
    const { units, strata } = columns;
    assertWithinLimit(limits, 'assignedUnits', n, 'units');
    const texts = getIdTexts(units, source);
    const longestName = Math.max(...names.map((each) => String(each).length));
    let characters = n * longestName;
    for (let row = 0; row < n; row++) characters += texts[units.codes[row]].length;
    assertWithinLimit(limits, 'assignedCharacters', characters, 'units');

    const buckets = strata
      ? computeStratifiedBuckets(salt, texts, getUnitStrata(units, strata), strata.levels.length)
      : computeHashBuckets(salt, texts);
    const assignments = [];
    for (let row = 0, seenUnitCount = 0; row < n; row++) {
      const unit = units.codes[row];
      const range = findBucketRange(ranges, buckets[unit]);
      if (unit === seenUnitCount) {
        seenUnitCount++;
        if (range) range.n++;
      }
      const original = source[row];
      const id = typeof original === 'number' ? original : texts[unit];
      assignments.push({ unit: id, variant: range?.variant ?? null, bucket: buckets[unit] });
    }
    const n_unassigned = ranges.reduce((remaining, range) => remaining - range.n, units.size);
    return { assignments, variants: ranges, n_unassigned, salt, coverage };
  },
});
