import * as v from 'valibot';
import { createMissingParameterError } from '../../core/problem.ts';
import { isZeroOrOne } from '../../math/vectors.ts';
import { countDifferingRows } from '../../metric-engine/prediction-changes.ts';
import * as s from '../../schema/primitives.ts';
import { createKeyRole, createRole, getRoleColumnName } from '../../table/roles.ts';
import { defineTask, describeMissingInput } from '../task.ts';
import { directions, inferScoreDirection } from './direction.ts';
import { aggregateItems, type ScoreRoles } from './items.ts';
import { configureScoreMetrics, itemScoreMetrics, parsePassK, passFamilies } from './metrics.ts';
import type { ScoresSample } from './sample.ts';
import { analyzePrecision, precisionEntries } from './variance-components.ts';

/** Requesting `pass@K` or `pass^K` implies repeated samples. */
function hasPassMetric(request: object): boolean {
  const {
    metrics = [],
    gates = [],
    primary = '',
  } = request as { metrics?: string[]; gates?: { metric?: string }[]; primary?: string };
  return [...metrics, ...gates.map(({ metric = '' }) => metric), primary].some((name) => parsePassK(name) > 0);
}

/** Discrete grades may be equal by chance; nearly distinct scores cannot. */
const isContinuous = (scores: Float64Array) =>
  new Set(scores.subarray(0, 200)).size > Math.max(3, Math.min(200, scores.length) / 2);

export default defineTask({
  name: 'scores',
  parameters: {
    id: s.defineOption(s.key, 'The item of each row, such as a question.'),
    repeats: s.defineOption(v.boolean(), 'Rows with one `id` are repeated samples of that item, and are averaged.'),
    better: s.defineOption(
      v.picklist(directions),
      'Whether higher or lower scores are better. Grades, inline scores and a known column name imply `higher`.',
    ),
  },
  modelParameters: {
    score: s.defineOption(s.column, 'A number, true or false, pass or fail, or C, P, I or N.'),
    gold: s.defineOption(s.column, 'A human score for a random subset of the items, missing elsewhere.'),
  },
  outputs: ['score'],
  byName: () => ['score', 'id'],
  async read(request, models, source, { assumed }) {
    if (request.repeats && request.id === undefined) {
      throw createMissingParameterError('id', '`repeats` needs `id`, the item of each row.');
    }
    const repeats = request.repeats ?? hasPassMetric(request);
    const roles = models.map(
      (model): ScoreRoles => ({
        // `/v1/compare/scores` calls it `scores`.
        score: source.role(model.prefix + ('scores' in model ? 'scores' : 'score'), model.score, 'score'),
        gold: createRole(`${model.prefix}gold`, model.gold, 'score', true),
      }),
    );
    const id = createKeyRole('id', request.id, 'id');
    const rows = await source.read({ id }, roles, source.table, id && ((each) => aggregateItems(each, repeats)));
    const names = roles.flatMap(({ score }) => getRoleColumnName(score) ?? []);
    const columns = rows.models.map(({ score }) => score);
    const better = request.better ?? inferScoreDirection(names, columns, assumed);
    const samples = rows.models.map(({ score, samples, withinVariance, gold }): ScoresSample => {
      const sample = {
        score: score.values,
        samples: samples?.values,
        withinVariance: withinVariance?.values,
        gold: gold?.values,
      };
      // Only zeros and ones have this variance, among scores that do not lie outside them.
      const isBinary = withinVariance
        ? withinVariance.values.every(
            (variance, item) => !(Math.abs(variance - score.values[item] * (1 - score.values[item])) > 1e-9),
          )
        : isZeroOrOne(score.values);
      return { task: 'scores', ...sample, isBinary, better };
    });
    return { rows, samples, echo: () => ({ better: better ?? null }), details: analyzePrecision };
  },
  metrics: itemScoreMetrics,
  families: passFamilies,
  primary: ['corrected_mean', 'mean'],
  needs: {
    gold: { wording: '`gold`', unmet: ({ gold }: ScoresSample) => (gold ? undefined : describeMissingInput('`gold`')) },
    binary: {
      wording: 'scores of 0 and 1',
      unmet: ({ isBinary }: ScoresSample) =>
        isBinary ? undefined : ['not_binary', 'needs scores that are right or wrong, and some are neither 0 nor 1.'],
    },
  },
  resolveOptions: configureScoreMetrics,
  echo: { better: v.optional(v.nullable(v.picklist(directions))) },
  details: precisionEntries,
  curves: {},
  itemScores: ({ score, better }: ScoresSample) => ({ values: score, better: better ?? 'neither' }),
  changed(a: ScoresSample, b, design) {
    const rows = countDifferingRows([a.score], [b.score], design);
    return { rows, isSameModel: rows === 0 && !a.isBinary && isContinuous(a.score) };
  },
});
