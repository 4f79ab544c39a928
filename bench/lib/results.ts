// Checks measurements against their targets and formats the results table.
import { cpus, totalmem, type } from 'node:os';
import { writeResults } from '../../scripts/lib/docs/results.ts';
import type { Case } from './case.ts';
import type { BenchMeasurement } from './measure.ts';

export interface Result extends BenchMeasurement {
  suite: string;
  case: Case;
}

const formatFigure = (value: number) => Number(value.toPrecision(value < 1 ? 2 : 3)).toLocaleString('en-US');
const computeSpeedup = ({ ms, peerMs }: Result) => (peerMs === undefined ? undefined : peerMs / ms);

/** Describes each target that was measured in this run, and whether it was met. */
export function checkTargets(result: Result, results: Result[]): { text: string; met: boolean }[] {
  const { ratio, ms, msOverHealth, relative, peakMb, liveMb } = result.case.target ?? {};
  const checks: { text: string; met: boolean }[] = [];
  const checkMaximum = (value: number | undefined, max: number | undefined, unit: string) => {
    if (value === undefined || max === undefined) return;
    checks.push({ text: `${formatFigure(value)}${unit} (at most ${formatFigure(max)})`, met: value <= max });
  };
  if (ratio) checks.push({ text: `at least ${formatFigure(ratio)}x`, met: (computeSpeedup(result) ?? 0) >= ratio });
  if (ms) checks.push({ text: `at most ${formatFigure(ms)} ms`, met: result.ms <= ms });
  checkMaximum(result.healthMs && result.ms - result.healthMs, msOverHealth, ' ms over health');
  const other = results.find(({ suite, case: { name } }) => suite === result.suite && name === relative?.to);
  checkMaximum(other && result.ms / other.ms, relative?.times, `x "${relative?.to}"`);
  checkMaximum(result.peakMb, peakMb ?? (result.via === 'HTTP' ? 128 : undefined), ' MB peak');
  checkMaximum(result.liveMb, result.liveMb && (liveMb ?? 128), ' MB live');
  return checks;
}

export function formatResultRow(result: Result, results: Result[]): string {
  const { name, peer } = result.case;
  const ratio = computeSpeedup(result);
  const cells = [
    `${result.suite}: ${name} (${result.via})`,
    formatFigure(result.ms),
    peer?.name ?? '',
    result.peerMs === undefined ? '' : `${formatFigure(result.peerMs)}${peer?.scale ? ' (scaled)' : ''}`,
    ratio === undefined ? '' : `${formatFigure(ratio)}x`,
    checkTargets(result, results)
      .map(({ text, met }) => (met ? text : `**missed:** ${text}`))
      .join('; '),
  ];
  return `| ${cells.join(' | ')} |`;
}

/** Sorted by ascending speedup, with cases that have no peer last. */
export function formatResultTable(results: Result[]): string {
  const getSortKey = (result: Result) => computeSpeedup(result) ?? Number.MAX_VALUE;
  return [
    '| request | Holdout, ms | peer | peer, ms | ratio | target |',
    '|---|--:|---|--:|--:|---|',
    ...results.toSorted((a, b) => getSortKey(a) - getSortKey(b)).map((result) => formatResultRow(result, results)),
  ].join('\n');
}

/** Writes a suite's results to docs/results/speed-SUITE.csv. */
export function writeSuite(suite: string, results: Result[], seed: number): void {
  const machine = `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()}`;
  const round = (value?: number) => value && Number(value.toPrecision(3));
  const rows = results.map((result) => ({
    case: result.case.name,
    via: result.via,
    ms: round(result.ms),
    upload_ms: round(result.uploadMs),
    peak_mb: round(result.peakMb),
    peer: result.case.peer?.name,
    peer_ms: round(result.peerMs),
    ratio: round(computeSpeedup(result)),
    missed: checkTargets(result, results)
      .flatMap(({ text, met }) => (met ? [] : text))
      .join('; '),
    seed,
    machine,
  }));
  writeResults(`speed-${suite}`, rows);
}
