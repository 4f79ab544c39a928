import { formatValueWithBounds, type ValueWithBounds } from '../../core/number-format.ts';
import { createLinePlot, type Series } from '../charts/line-plot.ts';
import { joinTruncated } from '../text-formatting.ts';
import { groupByMetric, groupRowsBy, type ReportView } from './view.ts';

interface Row extends ValueWithBounds {
  at: string;
  run: string;
  label: string | null;
  metric: string;
  slice: string | number | null;
  worse: boolean | null;
  reason: string | null;
  verdict: string | null;
}

interface History {
  runs: { at: string | null }[];
  history?: Row[];
}

/** The palette index of red. */
const WARNING_COLOR = 6;

const formatRunTime = (at: string) => at.replace('T00:00:00.000Z', '');
const formatRunName = ({ label, at }: Row) => `${label ?? ''} ${formatRunTime(at)}`.trim();

/** Runs without `at` are evenly spaced, since a backfill saves a year of them in a minute. */
function createRunAxis({ runs, history = [] }: History) {
  const rows = [...new Map(history.map((row) => [row.run, row])).values()];
  if (runs.every(({ at }) => at !== null) && new Set(rows.map(({ at }) => at)).size === rows.length) {
    return { x: { kind: 'time', title: 'UTC' } as const, getX: ({ at }: Row) => Date.parse(at) };
  }
  const runIndices = new Map(rows.map(({ run }, index) => [run, index]));
  const isOneDay = new Set(rows.map(({ at }) => at.slice(0, 10))).size === 1;
  const names = rows.map(({ label, at }) => label ?? at.slice(isOneDay ? 11 : 0, isOneDay ? 19 : 10));
  return { x: { title: 'Runs, oldest first', names }, getX: ({ run }: Row) => runIndices.get(run) ?? 0 };
}

export const historyView: ReportView<History> = {
  verdict({ history = [] }) {
    const last = history.filter(({ run }) => run === history.at(-1)?.run);
    const verdict = last[0]?.verdict;
    if (verdict) {
      const headline = `Verdict of the last run: ${verdict.replaceAll('_', ' ')}`;
      const detail = `At ${formatRunName(last[0])}. Readouts of one A/B test share their units, so none is tested against the others.`;
      return { tone: 'plain', headline, detail };
    }
    if (last.every(({ worse }) => worse === null)) return undefined;
    const untested = last.filter(({ reason }) => reason === 'unknown_direction').map(({ metric }) => metric);
    const caveat =
      untested.length > 0 ? ` Not tested, because the direction is unknown: ${joinTruncated(untested)}.` : '';
    const declines = last
      .filter(({ worse }) => worse)
      .map((row) => `${row.metric}${row.slice === null ? '' : ` in ${row.slice}`} is ${formatValueWithBounds(row)}`);
    const [tone, headline, finding] =
      declines.length > 0
        ? (['bad', 'The last run is worse than the norm', joinTruncated(declines)] as const)
        : (['plain', 'No clear decline in the last run', 'nothing is significantly worse than the norm'] as const);
    return { tone, headline, detail: `At ${formatRunName(last[0])}, ${finding}.${caveat}` };
  },
  buildSections(result) {
    const { x, getX } = createRunAxis(result);
    const toPoints = (rows: Row[]) => rows.map((row) => ({ ...row, x: getX(row), name: formatRunName(row) }));
    const charts = groupByMetric(result.history).flatMap(([metric, all]) =>
      groupRowsBy(all, ({ slice }) => slice).map(([slice, rows]) => {
        const worse = toPoints(rows.filter((row) => row.worse)).map((point) => ({ ...point, weight: 0.5 }));
        const series: Series[] = [{ points: toPoints(rows) }];
        if (worse.length > 0)
          series.push({ name: 'worse than the norm', points: worse, shape: 'dots', color: WARNING_COLOR });
        return createLinePlot({ title: slice === null ? metric : `${metric}: ${slice}`, x, y: {}, series });
      }),
    );
    return [{ title: 'History', tables: ['runs', 'history'], charts }];
  },
};
