import { formatLevel, formatSignedPercentage } from '../../../core/number-format.ts';
import { createForestPlot, type Mark } from '../../charts/forest-plot.ts';
import { createLinePlot } from '../../charts/line-plot.ts';
import { joinTruncated, sanitizeText } from '../../text-formatting.ts';
import { formatVerdict } from '../../verdicts/ab.ts';
import { TONE_NOTE } from '../comparison/differences.ts';
import { groupByMetric, groupRowsBy, type ReportView, type Section } from '../view.ts';
import { formatReadoutFields, formatVariantPair, type Readout, type ReadoutEffect } from './readout-tables.ts';

const VERDICTS = {
  ship: { tone: 'good', headline: 'Ship' },
  trade_off: { tone: 'unsure', headline: 'Trade-off' },
  do_not_ship: { tone: 'bad', headline: 'Do not ship' },
  invalid: { tone: 'bad', headline: 'Invalid' },
  inconclusive: { tone: 'unsure', headline: 'Inconclusive' },
  direction_required: { tone: 'unsure', headline: 'Direction required' },
} as const;

/** Lifts share an axis. Where the control's mean is too near zero to bound a lift, the difference is shown. */
function createEffectChart<Row extends ReadoutEffect>(
  rows: Row[],
  { metrics, verdict }: Readout,
  getName: (row: Row) => string,
  title?: string,
) {
  const toMark = (row: Row, scale: 'lift' | 'diff'): Mark => {
    const { better, guardrail } = metrics[row.metric];
    const beneficialSign = better === 'higher' ? 1 : -1;
    const direction = Math.sign(row.diff ?? 0);
    return {
      name: getName(row) + (scale === 'diff' ? ' (difference)' : ''),
      value: row[scale],
      lower: row[`${scale}_lower`],
      upper: row[`${scale}_upper`],
      tone:
        !row.significant || verdict === 'invalid'
          ? 'muted'
          : direction === 0 || !better
            ? undefined
            : direction === beneficialSign
              ? 'good'
              : 'bad',
      limits: scale === 'lift' && guardrail !== undefined ? [-beneficialSign * guardrail] : [],
      remark: row.reason,
    };
  };
  const hasLift = (row: Row) => row.lift_lower !== null || row.lift_upper !== null;
  const lifts = rows.filter(hasLift).map((row) => toMark(row, 'lift'));
  const others = groupByMetric(rows.filter((row) => !hasLift(row))).map(([, matching]) =>
    matching.map((row) => toMark(row, 'diff')),
  );
  return createForestPlot(
    [
      { marks: lifts, guide: 0, kind: 'percent', format: formatSignedPercentage },
      ...others.map((marks) => ({ marks, guide: 0 })),
    ],
    { title },
  );
}

const sortPrimaryFirst = <Row extends { metric: string }>(rows: Row[], { primary }: Readout) =>
  rows.toSorted((a, b) => Number(b.metric === primary) - Number(a.metric === primary));

/** Every variant of every metric on one axis, the primary first. */
function buildLiftSection(readout: Readout): Section {
  const { results, guardrails, confidence, verdict, control } = readout;
  const guardrailNote = guardrails.length > 0 ? " A vertical line marks a guardrail's margin." : '';
  const isUndirected = Object.values(readout.metrics).some(({ better }) => better === null);
  const toneNote = TONE_NOTE + (isUndirected ? ' A metric of unknown direction is neither.' : '');
  const pairs = new Set(results.map((row) => formatVariantPair(row, readout)));
  const getName = (row: ReadoutEffect) =>
    pairs.size > 1 ? `${row.metric}: ${formatVariantPair(row, readout)}` : row.metric;
  return {
    title: `Lift over ${sanitizeText(String(control))}, with ${formatLevel(confidence)} intervals`,
    note:
      (verdict === 'invalid' ? 'The test is invalid, so no lift is marked as better or worse.' : toneNote) +
      guardrailNote,
    tables: ['results', 'details'],
    open: true,
    charts: [createEffectChart(sortPrimaryFirst(results, readout), readout, getName)],
  };
}

const formatComparisonName = (row: Pick<ReadoutEffect, 'metric' | 'variant' | 'control'>, readout: Readout) =>
  `${row.metric}: ${formatVariantPair(row, readout)}`;

/**
 * The charts show lifts, so the note reports only the heterogeneity test of lifts, Bonferroni-corrected over the
 * charts.
 */
function buildSegmentSection(readout: Readout): Section {
  const { segments, heterogeneity = [], confidence } = readout;
  const tested = heterogeneity.filter(({ lift_p_value }) => typeof lift_p_value === 'number');
  const heterogeneous = tested.filter(({ lift_p_value }) => Number(lift_p_value) < (1 - confidence) / tested.length);
  const finding =
    heterogeneous.length > 0
      ? `The lift differs between segments for ${joinTruncated(heterogeneous.map((row) => formatComparisonName(row, readout)))}.`
      : 'There is no sign that the lift differs between segments, even if some are significant and others not.';
  return {
    title: 'Segments',
    note: tested.length > 0 ? finding : undefined,
    tables: ['segments', 'differences between segments'],
    charts: groupRowsBy(segments, (row) => formatComparisonName(row, readout)).map(([title, rows]) =>
      createEffectChart(rows, readout, (row) => String(row.segment), title),
    ),
  };
}

function buildTimelineSection(readout: Readout): Section {
  const { timeline = [], fading = [], timeline_intervals } = readout;
  const dates = [...new Set(timeline.map(({ time }) => String(time)))];
  const areDates = dates.every((date) => /^\d{4}-\d\d-\d\d/.test(date) && Date.parse(date));
  const toPoint = ({ time, lift, lift_lower, lift_upper }: (typeof timeline)[number]) => ({
    x: areDates ? Date.parse(String(time)) : dates.indexOf(String(time)),
    name: String(time),
    value: lift,
    // Early intervals can be many times wider than later ones, and would compress the chart.
    ...((lift_upper ?? Infinity) - (lift_lower ?? -Infinity) < 4 + 2 * Math.abs(lift ?? 0) && {
      lower: lift_lower,
      upper: lift_upper,
    }),
  });
  const bandNote =
    timeline_intervals === 'sequential'
      ? 'The bands hold for all dates at once, so any date may decide.'
      : 'The bands are pointwise: each holds for its own date, so a band that once clears zero is no result.';
  const tested = fading.some(({ p_value }) => p_value !== null);
  const fadingNote = fading.some(({ fades }) => fades)
    ? ' The lift of the primary metric fades.'
    : tested
      ? ' There is no sign that it fades.'
      : '';
  return {
    title: 'Lift over time',
    note: `The result as it stood at each date. ${bandNote}${fadingNote}`,
    tables: ['fading', 'timeline'],
    charts: groupByMetric(sortPrimaryFirst(timeline, readout)).map(([title, rows]) =>
      createLinePlot({
        title,
        x: areDates ? { kind: 'time' } : { names: dates },
        y: { title: 'Lift', kind: 'percent' },
        guide: 0,
        series: groupRowsBy(rows, (row) => formatVariantPair(row, readout)).map(([name, matching]) => ({
          name,
          points: matching.map(toPoint),
        })),
      }),
    ),
  };
}

export const abReadoutView: ReportView<Readout> = {
  title({ name, decisions, control, primary }, experiment) {
    const variants = joinTruncated(
      decisions.map(({ variant }) => String(variant)),
      3,
      ', ',
    );
    return `${name ?? experiment ?? 'A/B test'}: ${variants} against ${control}${primary ? ` on ${primary}` : ''}`;
  },
  verdict(readout) {
    const { verdict, winner, summary, conclusion } = readout;
    const { tone, headline } = VERDICTS[verdict];
    // A saved run may lack `conclusion`, or the rows that it refers to.
    const hasRow = (name: string) =>
      readout.results?.some(({ metric, variant }) => metric === name && variant === conclusion?.variant);
    if (!conclusion || ![...conclusion.metrics, readout.primary ?? []].flat().every(hasRow))
      return { tone, headline: winner === null ? headline : `${headline} ${winner}`, detail: summary };
    if (verdict === 'invalid') return { tone, headline, detail: summary };
    const { startsWithLabel, ...text } = formatVerdict({ ...readout, conclusion });
    const detail = startsWithLabel ? text.detail : text.detail[0].toUpperCase() + text.detail.slice(1);
    return { tone, headline: text.headline, detail };
  },
  formatFields: formatReadoutFields,
  buildSections: (readout) => [buildLiftSection(readout), buildTimelineSection(readout), buildSegmentSection(readout)],
};
