import * as v from 'valibot';
import { normal } from '../../math/distributions.ts';
import { checkRelation } from '../../monitoring/consistency/check-relation.ts';
import { assertMappingApplies, relations, resolveRelation } from '../../monitoring/metamorphic/relations.ts';
import { buildDatasetRequests, readDatasets } from '../../monitoring/read-datasets.ts';
import * as s from '../../schema/primitives.ts';
import { computeModifiedWilsonInterval } from '../../statistics/intervals/wilson.ts';
import { defineOperation } from '../runtime/operation.ts';
import * as shared from '../schemas/monitoring.ts';

const number = v.number();

export default defineOperation({
  path: '/v1/checks/metamorphic',
  summary: 'Check how predictions respond to a change',
  description:
    'Checks that predictions for changed inputs have a specified relation to those for the original ones. It needs no true labels. Lists the worst violations.',
  parameters: {
    relation: s.withDescription(v.picklist(relations), 'How `follow_up` must relate to `source`.'),
    data: s.data,
    source: shared.defineDataset('Predictions for the original inputs.'),
    follow_up: shared.defineDataset('Predictions for the changed inputs.'),
    source_id: shared.defineIdColumn('source'),
    follow_up_id: shared.defineIdColumn('follow_up'),
    scale: s.defineOption(s.number, 'For `affine`: follow_up = scale x source + shift. By default 1.'),
    shift: s.defineOption(s.number, 'For `affine`. By default 0.'),
    mapping: s.defineOption(
      shared.mapping,
      'For `label_map`: the expected label for each source label. Other labels must not change.',
    ),
    max_violation_rate: s.defineSetting(s.proportion, 0, 'The fraction of rows that may violate the relation.'),
    confidence: s.confidence,
    ...shared.relationParameters,
  },
  result: {
    passed: s.passed,
    relation: v.picklist(relations),
    scale: v.optional(number),
    shift: v.optional(number),
    n: number,
    n_only_source: number,
    n_only_follow_up: number,
    n_violations: number,
    violation_rate: s.statistic,
    lower: s.statistic,
    upper: s.statistic,
    reason: s.reason,
    max_violation_rate: number,
    confidence: s.verbatimNumber,
    ...shared.relationEcho,
    violations: s.defineRows({
      ...shared.locationEntries,
      follow_up_row: s.verbatimNumber,
      source: shared.checkedValue,
      follow_up: shared.checkedValue,
      expected: shared.checkedValue,
      distance: s.statistic,
      reason: s.reason,
    }),
    only_source: shared.listedIds,
    only_follow_up: shared.listedIds,
  },
  mainTable: ['violations'],
  aggregates: ['reason', 'columns'],
  example: { relation: 'non_decreasing', source: [0.21, 0.48, 0.66, 0.35], follow_up: [0.25, 0.48, 0.61, 0.52] },
  async run(parameters, context) {
    const { max_violation_rate, confidence, missing } = parameters;
    const relation = resolveRelation(parameters);
    const requests = buildDatasetRequests(parameters, 'source', 'follow_up');
    const datasets = await readDatasets(
      requests,
      { getTable: context.table, missing, kind: relation.kind },
      context.warnings,
    );
    assertMappingApplies(relation, datasets[0]);
    const outcome = checkRelation(datasets, relation, parameters, context);
    const { n, rate } = outcome;
    const [onlySource, onlyFollowUp] = outcome.unmatched;
    const [lower, upper] =
      rate === null ? [null, null] : computeModifiedWilsonInterval(rate, n, normal.upperQuantile((1 - confidence) / 2));
    return {
      passed: outcome.passes(max_violation_rate),
      relation: parameters.relation,
      ...relation.echo,
      n,
      n_only_source: onlySource.count,
      n_only_follow_up: onlyFollowUp.count,
      n_violations: outcome.violationCount,
      violation_rate: rate,
      lower,
      upper,
      reason: rate === null ? ('no_matched_rows' as const) : null,
      max_violation_rate,
      confidence,
      ...outcome.echo,
      violations: outcome.worst.map(({ location, partner, first, second, expected, distance }) => ({
        ...location,
        follow_up_row: partner,
        source: first,
        follow_up: second,
        expected,
        distance: distance.value,
        reason: distance.reason,
      })),
      only_source: onlySource.ids,
      only_follow_up: onlyFollowUp.ids,
    };
  },
});
