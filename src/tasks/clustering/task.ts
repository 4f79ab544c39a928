import { encodePairs } from '../../math/codes.ts';
import { sum } from '../../math/vectors.ts';
import type { PredictionChange } from '../../metric-engine/prediction-changes.ts';
import * as s from '../../schema/primitives.ts';
import { computeBinWeights, type SamplingDesign } from '../../statistics/resampling/sampling-design.ts';
import { assertConsistentSpelling } from '../../table/labels.ts';
import { createRole } from '../../table/roles.ts';
import { defineTask, describeMissingInput } from '../task.ts';
import { clusteringMetrics } from './metrics.ts';
import type { ClusteringSample } from './sample.ts';

/**
 * Cluster labels are arbitrary, so a row has changed if it separates from the majority of its cluster in either
 * labeling.
 */
function measureChange(a: ClusteringSample, b: ClusteringSample, { rows, count }: SamplingDesign): PredictionChange {
  const table = encodePairs({ codes: a.predicted, size: a.clusters }, { codes: b.predicted, size: b.clusters });
  const overlaps = computeBinWeights({ rows, count }, table);
  const countUnmoved = (assignments: Int32Array, clusters: number) => {
    const largest = new Float64Array(clusters);
    assignments.forEach((cluster, bin) => {
      largest[cluster] = Math.max(largest[cluster], overlaps[bin]);
    });
    return sum(largest);
  };
  const moved = sum(overlaps) - Math.min(countUnmoved(table.first, a.clusters), countUnmoved(table.second, b.clusters));
  return { rows: moved, isSameModel: moved === 0 };
}

/** These rise with the number of clusters even for random labels. */
const RISING_BY_CHANCE = ['nmi', 'v_measure', 'homogeneity'];

const SPELLING_HINT = 'Spell them alike, or rename one if they are really different.';

export default defineTask({
  name: 'clustering',
  parameters: {
    y_true: s.defineOption(s.column, 'True classes, if known.'),
    features: s.defineOption(s.columns, 'The coordinates of each row.'),
  },
  modelParameters: { y_pred: s.defineOption(s.column, 'The cluster of each row.') },
  outputs: ['y_pred'],
  byName: () => ['y_true', 'y_pred'],
  async read({ y_true, features }, models, source) {
    source.required('y_true', y_true ?? features, 'features');
    const rows = await source.read(
      { truth: createRole('y_true', y_true, 'label'), features: source.roles('features', features, 'number') },
      models.map(({ prefix, y_pred }) => ({ predicted: source.role(`${prefix}y_pred`, y_pred, 'label') })),
    );
    const { truth } = rows.columns;
    if (truth) assertConsistentSpelling(truth.levels, 'y_true', SPELLING_HINT);
    const samples = rows.models.map(({ predicted }, i): ClusteringSample => {
      assertConsistentSpelling(predicted.levels, `${models[i].prefix}y_pred`, SPELLING_HINT);
      return {
        task: 'clustering',
        countsPairs: true,
        classes: truth?.levels.length ?? 0,
        clusters: predicted.levels.length,
        truth: truth?.codes,
        predicted: predicted.codes,
        features: features === undefined ? undefined : rows.columns.features.map(({ values }) => values),
      };
    });
    return { rows, samples };
  },
  metrics: clusteringMetrics,
  primary: ['adjusted_rand', 'silhouette', 'davies_bouldin'],
  findMetricBias(metric, samples: readonly ClusteringSample[]) {
    if (!RISING_BY_CHANCE.includes(metric) || samples.every(({ clusters }) => clusters === samples[0].clusters))
      return undefined;
    const message = `The models have different numbers of clusters, and \`${metric}\` favours more: \`ami\` does not.`;
    return { code: 'unequal_cluster_counts', message };
  },
  needs: {
    truth: {
      wording: '`y_true`',
      unmet: ({ truth }: ClusteringSample) => (truth ? undefined : describeMissingInput('`y_true`')),
    },
    features: {
      wording: '`features`',
      unmet: ({ features }) => (features ? undefined : describeMissingInput('`features`')),
    },
  },
  echo: {},
  details: {},
  curves: {},
  changed: measureChange,
});
