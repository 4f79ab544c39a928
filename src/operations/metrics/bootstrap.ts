import * as v from 'valibot';
import { createValidationError } from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { bootstrapStatistic } from '../../metric-engine/bootstrap/bootstrap-statistic.ts';
import { adaptStatistic, statistics } from '../../metric-engine/bootstrap/statistics.ts';
import {
  createItemProfiler,
  diagnoseItems,
  recordIndependenceAssumption,
} from '../../metric-engine/input/item-diagnostics.ts';
import { assertConstantWithin, buildDesign, createDesignRoles } from '../../metric-engine/input/read-design.ts';
import { defaultOptions } from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import { countRows } from '../../metric-engine/view.ts';
import * as s from '../../schema/primitives.ts';
import { createRole, createRowLocator } from '../../table/roles.ts';
import { defineOperation } from '../runtime/operation.ts';
import {
  defineCiParameter,
  estimateEntries,
  evaluationParameters,
  groupParameter,
  intervalEcho,
} from '../schemas/metrics.ts';

export default defineOperation({
  path: '/v1/bootstrap',
  summary: 'Bootstrap an interval for a statistic',
  description:
    'Resamples one or two columns for the interval, standard error and bias of a statistic. With `mean`, it applies to any score that you compute for each row.',
  parameters: {
    data: s.data,
    x: s.withDescription(s.column, 'The values.'),
    y: s.defineOption(s.column, 'The second column of `ratio`, `pearson` and `spearman`.'),
    statistic: s.defineSetting(v.picklist(statistics.map(({ name }) => name)), 'mean', 'What to estimate.'),
    quantile: s.defineOption(s.probability, 'The level of the statistic `quantile`.'),
    count: evaluationParameters.count,
    independent_rows: evaluationParameters.independent_rows,
    group: groupParameter,
    stratify: s.defineOption(s.column, 'Resample within each value of this column, keeping its size.'),
    missing: s.missing,
    ci: defineCiParameter('bca'),
    confidence: s.confidence,
    n_resamples: s.nResamples,
    seed: s.seed,
  },
  result: {
    statistic: v.string(),
    quantile: v.optional(v.number()),
    n: v.number(),
    n_dropped: s.excludedCount,
    ...estimateEntries,
    se: s.statistic,
    bias: s.statistic,
    ...intervalEcho,
  },
  aggregates: ['statistic', 'method', 'reason'],
  example: { x: [212, 187, 240, 199, 1530, 205, 178, 221, 194, 463, 209, 183], statistic: 'mean' },
  async run(parameters, context) {
    const { ci, confidence, n_resamples, seed, quantile } = parameters;
    const statistic = assertDefined(statistics.find(({ name }) => name === parameters.statistic));
    const isRequired = { y: statistic.needs !== undefined, quantile: statistic.name === 'quantile' };
    for (const parameter of ['y', 'quantile'] as const) {
      if (isRequired[parameter] === (parameters[parameter] !== undefined)) continue;
      const [code, verb] = isRequired[parameter]
        ? (['missing_parameter', 'needs'] as const)
        : (['unused_parameter', 'takes no'] as const);
      throw createValidationError(code, `The statistic \`${statistic.name}\` ${verb} \`${parameter}\`.`, { parameter });
    }
    assertWithinLimit(context.limits, 'resamples', parameters.n_resamples, 'n_resamples');

    const roles = {
      x: assertDefined(createRole('x', parameters.x, 'number')),
      y: createRole('y', parameters.y, 'number'),
      stratum: createRole('stratify', parameters.stratify, 'label'),
      ...createDesignRoles(parameters),
    };
    const table = await context.table();
    const request = { ...parameters, task: 'scores' };
    const observer = createItemProfiler(table, request, { truth: roles.x }, []);
    const { n, nDropped, columns, sourceRow } = await table.read(roles, { missing: parameters.missing, observer });
    if (observer) {
      diagnoseItems(request, {}, observer.createProfile());
      recordIndependenceAssumption(context.assumed);
    }
    const locate = createRowLocator(sourceRow);
    const design = buildDesign(n, roles, columns, locate);
    if (columns.stratum) {
      design.stratum = { codes: columns.stratum.codes, size: columns.stratum.levels.length };
      const rule = 'All the rows of a group must be in one stratum.';
      if (design.group)
        assertConstantWithin(design.group, design.stratum.codes, rule, (row) => locate(roles.stratum, row));
    }
    const view = { sample: { task: 'values', x: columns.x.values, y: columns.y?.values } as const, design };
    const options = { ...defaultOptions, quantile: quantile ?? defaultOptions.quantile };
    const estimate = bootstrapStatistic(view, adaptStatistic(statistic, view.sample), options, parameters, context);
    return {
      statistic: statistic.name,
      quantile,
      n: countRows(view),
      n_dropped: nDropped,
      ...estimate,
      ci,
      confidence,
      n_resamples,
      seed,
    };
  },
});
