import type { Findings } from '../../../comparison/results/findings.ts';
import { formatAmount, formatLevel, formatPValueClause, formatValueWithBounds } from '../../../core/number-format.ts';
import type compare from '../../../operations/comparison/compare.ts';
import type binomial from '../../../operations/comparison/compare-binomial.ts';
import type plan from '../../../operations/comparison/compare-plan.ts';
import type scores from '../../../operations/comparison/compare-scores.ts';
import { createCriticalDifferenceChart } from '../../charts/critical-difference.ts';
import { createForestPlot } from '../../charts/forest-plot.ts';
import { buildComparisonHeadline } from '../../verdicts/comparison.ts';
import { buildGateVerdict } from '../gates.ts';
import { createSliceChart, getSliceTitle, shouldChartSlices } from '../metrics/slices.ts';
import {
  groupByMetric,
  groupRowsBy,
  type ReportVerdict,
  type ReportView,
  type ResultOf,
  type Section,
  withChanceWarning,
} from '../view.ts';
import { buildDifferenceSection, formatModelPair } from './differences.ts';
import { buildLeaderboardMarks, RANK_NOTE } from './leaderboard.ts';

type ComparisonResult = ResultOf<typeof compare>;
type GatedComparisons = Pick<ComparisonResult, 'comparisons' | 'gates'>;

function buildComparisonVerdict(result: GatedComparisons & Findings): ReportVerdict {
  const gated = buildGateVerdict(result.gates, (gate) => ({
    ...gate,
    name: `${gate.metric} of ${formatModelPair(gate)}`,
    value: gate.diff,
  }));
  const headline = buildComparisonHeadline(result);
  return gated ? { ...gated, detail: `${gated.detail} ${headline.headline}.` } : headline;
}

const buildGatedDifferenceSection = ({ comparisons, gates = [] }: GatedComparisons) =>
  buildDifferenceSection(comparisons, (row) =>
    gates
      .filter(
        (gate) =>
          gate.model === row.model && gate.baseline === row.baseline && [row.metric, 'score'].includes(gate.metric),
      )
      .flatMap(({ min, max }) => [min, max]),
  );

function buildModelScoreSection({ models, confidence }: ComparisonResult): Section {
  const isRanked = models.some(({ rank }) => rank);
  const charts = groupByMetric(models).map(([title, rows]) => {
    return createForestPlot([{ marks: buildLeaderboardMarks(rows) }], { title, narrow: !isRanked });
  });
  const note = `With ${formatLevel(confidence)} intervals. Two may overlap and still differ significantly.`;
  return {
    title: isRanked ? 'Leaderboard' : 'Each model',
    note: isRanked ? `${note} ${RANK_NOTE}` : note,
    tables: ['models'],
    charts,
  };
}

function buildSliceSection({ slices = [] }: ComparisonResult): Section {
  const charts = groupRowsBy(
    shouldChartSlices(slices) ? slices : [],
    (row) => `${row.metric}: ${formatModelPair(row)}`,
  ).map(([title, rows]) =>
    createSliceChart(
      title,
      rows.map((row) => ({ ...row, value: row.diff })),
      0,
    ),
  );
  return { title: getSliceTitle(slices), tables: ['slices'], charts };
}

export const compareView: ReportView<ComparisonResult> = {
  verdict: (result) => withChanceWarning(buildComparisonVerdict(result), result.models),
  buildSections: (result) => [
    buildGatedDifferenceSection(result),
    buildModelScoreSection(result),
    buildSliceSection(result),
    {
      ...buildDifferenceSection(result.fold_comparisons ?? []),
      title: 'Differences over folds',
      tables: ['folds', 'fold_comparisons'],
    },
  ],
};

export const scoresView: ReportView<ResultOf<typeof scores>> = {
  verdict: buildComparisonVerdict,
  buildSections(result) {
    const { ranks, critical_difference, models, confidence } = result;
    const ranked = ranks?.map(({ model, mean_rank }) => ({ model: String(model), rank: mean_rank }));
    const means = buildLeaderboardMarks(models.map((row) => ({ ...row, value: row.mean })));
    return [
      {
        title: 'Mean ranks',
        note: `Rank 1 is the ${result.better === null ? 'highest score' : 'best'}. A bar joins models that are not significantly different.`,
        tables: ['ranks'],
        charts: ranked && critical_difference ? [createCriticalDifferenceChart(ranked, critical_difference)] : [],
      },
      buildGatedDifferenceSection(result),
      {
        title: `Mean scores, with ${formatLevel(confidence)} intervals`,
        note: models.some(({ rank }) => rank) ? RANK_NOTE : undefined,
        tables: ['models'],
        charts: [createForestPlot([{ marks: means }])],
      },
    ];
  },
};

export const comparePlanView: ReportView<ResultOf<typeof plan>> = {
  verdict: ({ n, n_exact = n, summary }) => ({
    tone: 'plain',
    headline: `${formatAmount(n_exact)} items`,
    detail: summary,
  }),
};

export const binomialView: ReportView<ResultOf<typeof binomial>> = {
  verdict({ significant, estimate: value, lower, upper, p, p_value, successes, n, alternative }) {
    const claim = { greater: 'above', less: 'below', 'two-sided': 'different from' }[alternative];
    return {
      tone: significant ? 'plain' : 'unsure',
      headline: `The rate is ${significant ? '' : 'not '}significantly ${claim} ${p}`,
      detail: `${formatAmount(successes)} of ${formatAmount(n)} is ${formatValueWithBounds({ value, lower, upper })}, ${formatPValueClause(p_value)}.`,
    };
  },
  buildSections: (result) => [
    {
      title: `Rate, with its ${formatLevel(result.confidence)} interval`,
      note: 'The dashed line is the rate that was tested.',
      tables: [],
      charts: [createForestPlot([{ marks: [{ ...result, name: 'rate', value: result.estimate }], guide: result.p }])],
    },
  ],
};
