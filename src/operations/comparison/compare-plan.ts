import * as v from 'valibot';
import { resolveContrasts } from '../../comparison/contrasts.ts';
import { readModels } from '../../comparison/input/read-models.ts';
import { chooseMetricsWithPrimary } from '../../comparison/primary-metric.ts';
import { compareViews } from '../../comparison/results/tables.ts';
import { DEFAULT_COMPARISON_POWER, type DifferenceVariability, solvePlan } from '../../comparison/sample-size.ts';
import { formatInteger } from '../../core/messages.ts';
import { formatSignificant } from '../../core/number-format.ts';
import { createConflictError, createMissingParameterError, createValidationError } from '../../core/problem.ts';
import { rejectUnusedParameters } from '../../core/unused-parameters.ts';
import { countRows } from '../../metric-engine/view.ts';
import * as s from '../../schema/primitives.ts';
import { taskNames } from '../../tasks/registry.ts';
import { defineOperation, type Output, type RequestContext } from '../runtime/operation.ts';
import { comparedParameters } from '../schemas/comparison.ts';

const number = v.number();
const size = v.pipe(s.number, v.minValue(1e-100), v.maxValue(1e100));

const parameters = {
  mde: s.defineOption(size, 'The minimum detectable difference, in the units of the metric.'),
  n: s.defineOption(v.pipe(s.defineInteger(2), v.maxValue(1e12)), 'The items that every model answers.'),
  power: s.defineOption(
    v.pipe(s.probability, v.maxValue(0.999_999)),
    `The probability of detecting \`mde\`. By default ${DEFAULT_COMPARISON_POWER}.`,
  ),
  sd_diff: s.defineOption(size, "The standard deviation of an item's difference between two models."),
  task: s.defineOption(
    v.picklist(taskNames),
    'In place of `sd_diff`: the task of a pilot run, sent as for `/v1/compare`.',
  ),
  ...comparedParameters,
};

/** Uses the comparison with the baseline that has the largest standard error on the primary metric. */
async function estimatePilotNoise(request: Output<typeof parameters>, context: RequestContext) {
  const { task, confidence } = request;
  if (!task) {
    const detail = 'Give `sd_diff`, or a pilot run with its `task`, as for `/v1/compare`.';
    throw createMissingParameterError(request.models || request.model ? 'task' : 'sd_diff', detail);
  }
  const { views, names } = await readModels({ ...request, task }, context);
  const contrasts = resolveContrasts(names, { ...request, pairs: 'baseline' }, context);
  const { metrics, options, primary } = chooseMetricsWithPrimary(
    { ...request, task },
    views.map(({ sample }) => sample),
    context,
  );
  const settings = { ci: 'standard', confidence, n_resamples: 0, seed: 0, correction: 'none' } as const;
  const setup = { contrasts, metrics: metrics.filter(({ name }) => name === primary), options, settings, paired: true };
  const [{ differences }] = compareViews(views, setup, false, context).byMetric;
  const [{ se, df, test, reason }] = differences.toSorted((a, b) => (b.se || 0) - (a.se || 0));
  if (!se) {
    const cause = reason
      ? `cannot be tested on \`${primary}\` (${reason})`
      : `shows no variation in the difference of \`${primary}\``;
    throw createValidationError('too_few_rows', `The pilot ${cause}. Send a larger one, or give \`sd_diff\`.`, {
      parameter: 'data',
    });
  }
  const items = views[0].sample.units ?? countRows(views[0]);
  const unitsPerItem = df === null ? 1 : (df + 1) / items;
  const noise: DifferenceVariability = {
    sd: se * Math.sqrt(items),
    unitsPerItem,
    tests: differences.length,
    isExact: test === 'mcnemar',
  };
  return { noise, metric: primary, n_pilot: items };
}

export default defineOperation({
  path: '/v1/compare/plan',
  summary: 'Plan a comparison',
  description:
    'Finds the third of `mde`, `n` and `power` for two models on the same items, from `sd_diff` or a pilot run.',
  parameters,
  result: {
    summary: s.summary,
    n: number,
    n_exact: v.optional(number),
    mde: number,
    power: number,
    sd_diff: number,
    confidence: s.verbatimNumber,
    metric: v.optional(v.string()),
    n_pilot: v.optional(number),
  },
  aggregates: ['summary', 'metric'],
  example: { sd_diff: 0.4, mde: 0.03 },
  async run(request, context) {
    const { mde, n, power, sd_diff, confidence } = request;
    if (mde && n && power)
      throw createConflictError('power', 'Any two of `mde`, `n` and `power` determine the third. Omit one.');
    if (!mde && !n) {
      throw createMissingParameterError('mde', 'Give `mde` to find `n`, `n` to find `mde`, or both to find `power`.');
    }
    if (!power && !(mde && n)) context.assumed.add('power', DEFAULT_COMPARISON_POWER, 'It is the conventional target.');
    if (sd_diff)
      rejectUnusedParameters(
        request,
        ['task', 'data', 'models', 'model', 'group'],
        'with `sd_diff`, which replaces a pilot',
      );
    const { noise, ...pilot } = sd_diff
      ? { noise: { sd: sd_diff, unitsPerItem: 1, tests: 1, isExact: false } }
      : await estimatePilotNoise(request, context);
    const plan = solvePlan(request, noise);
    const powerPercent = plan.power > 0.999 ? 'over 99.9' : formatSignificant(100 * plan.power);
    const exactNote = plan.n_exact
      ? ` The exact test of right-or-wrong scores needs about ${formatInteger(plan.n_exact)} for that.`
      : '';
    const multiplicityNote = noise.tests > 1 ? ` That allows for ${noise.tests} comparisons with the baseline.` : '';
    const summary = `With ${formatInteger(plan.n)} items, a true difference of ${formatSignificant(plan.mde)} is found ${powerPercent}% of the time.${exactNote}${multiplicityNote}`;
    return { summary, ...plan, sd_diff: noise.sd, confidence, ...pilot };
  },
});
