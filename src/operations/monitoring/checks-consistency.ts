import * as v from 'valibot';
import { toReportedValue } from '../../core/reason.ts';
import { checkRelation, EQUALITY } from '../../monitoring/consistency/check-relation.ts';
import { buildDatasetRequests, readDatasets } from '../../monitoring/read-datasets.ts';
import * as s from '../../schema/primitives.ts';
import { defineOperation } from '../runtime/operation.ts';
import * as shared from '../schemas/monitoring.ts';

const number = v.number();

export default defineOperation({
  path: '/v1/checks/consistency',
  summary: 'Check that two sets of predictions agree',
  description:
    'Compares predictions row by row, such as offline against online or one date against another, in order or joined on ids. Lists the worst rows.',
  parameters: {
    data: s.data,
    reference: shared.defineDataset('The predictions that are treated as correct.'),
    current: shared.defineDataset('The predictions to check.'),
    reference_id: shared.defineIdColumn('reference'),
    current_id: shared.defineIdColumn('current'),
    max_mismatch_rate: s.defineSetting(s.proportion, 0, 'The fraction of matched rows that may differ.'),
    ...shared.relationParameters,
  },
  result: {
    passed: s.passed,
    n_matched: number,
    n_only_reference: number,
    n_only_current: number,
    n_mismatched: number,
    mismatch_rate: s.statistic,
    max_abs_diff: s.statistic,
    reason: s.reason,
    max_mismatch_rate: number,
    ...shared.relationEcho,
    worst: s.defineRows({
      ...shared.locationEntries,
      current_row: s.verbatimNumber,
      reference: shared.checkedValue,
      current: shared.checkedValue,
      abs_diff: s.statistic,
      reason: s.reason,
    }),
    only_reference: shared.listedIds,
    only_current: shared.listedIds,
  },
  mainTable: ['worst'],
  aggregates: ['reason', 'columns'],
  example: {
    reference: [0.12, 0.87, 0.45],
    reference_id: ['u1', 'u2', 'u3'],
    current: [0.45, 0.12, 0.78],
    current_id: ['u3', 'u1', 'u2'],
  },
  async run(parameters, context) {
    const { max_mismatch_rate, missing } = parameters;
    const requests = buildDatasetRequests(parameters, 'reference', 'current');
    const datasets = await readDatasets(
      requests,
      { getTable: context.table, missing, kind: 'mixed' },
      context.warnings,
    );
    const outcome = checkRelation(datasets, EQUALITY, parameters, context);
    const [onlyReference, onlyCurrent] = outcome.unmatched;
    const largest = toReportedValue(outcome.largestDistance);
    return {
      passed: outcome.passes(max_mismatch_rate),
      n_matched: outcome.n,
      n_only_reference: onlyReference.count,
      n_only_current: onlyCurrent.count,
      n_mismatched: outcome.violationCount,
      mismatch_rate: outcome.rate,
      max_abs_diff: largest.value,
      reason: largest.reason,
      max_mismatch_rate,
      ...outcome.echo,
      worst: outcome.worst.map(({ location, partner, first, second, distance }) => ({
        ...location,
        current_row: partner,
        reference: first,
        current: second,
        abs_diff: distance.value,
        reason: distance.reason,
      })),
      only_reference: onlyReference.ids,
      only_current: onlyCurrent.ids,
    };
  },
});
