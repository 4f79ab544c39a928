import {
  formatAmount,
  formatRounded,
  formatValueWithBounds,
  getIntervalDecimals,
  type ValueWithBounds,
} from '../../core/number-format.ts';
import { isFiniteNumber } from '../charts/axis.ts';
import { joinTruncated } from '../text-formatting.ts';
import type { ReportVerdict } from './view.ts';

interface Gate {
  slice?: string | number;
  min: number | null;
  max: number | null;
  on: string;
  status: 'pass' | 'fail' | 'inconclusive';
}

export const GATE_TONES = { pass: 'good', fail: 'bad', inconclusive: 'unsure' } as const;

const SUBJECTS: Record<string, string> = {
  value: 'it',
  interval: 'its whole interval',
  overlap: 'part of its interval',
};

const formatRequirement = ({ min, max }: Gate) =>
  [min !== null && `at least ${min}`, max !== null && `at most ${max}`].filter(Boolean).join(' and ');

/** Uses enough decimals that rounding moves no number onto or across a gate's bound. */
function formatGatedEstimate(gatedValue: ValueWithBounds, { min, max }: Gate): string {
  if (typeof gatedValue.value !== 'number') return 'not defined here';
  const numbers = [gatedValue.value, gatedValue.lower, gatedValue.upper].filter(isFiniteNumber);
  const isMisleading = (format: (value: number) => string) =>
    [min, max].some(
      (bound) =>
        bound !== null &&
        numbers.some(
          (value) => Math.sign(Number(format(value).replaceAll(',', '')) - bound) !== Math.sign(value - bound),
        ),
    );
  const formatters = [getIntervalDecimals(gatedValue.lower, gatedValue.upper), 6, 9].map(
    (decimals) => (value: number) => formatRounded(value, decimals),
  );
  return formatValueWithBounds(gatedValue, formatters.find((format) => !isMisleading(format)) ?? String);
}

/** Names the gates that did not pass or, if all did, those that did. */
export function buildGateVerdict<Row extends Gate>(
  gates: readonly Row[] | undefined,
  getEstimate: (gate: Row) => ValueWithBounds & { name: string },
): ReportVerdict | undefined {
  if (!gates?.length) return undefined;
  const unmet = gates.filter(({ status }) => status !== 'pass');
  const status = unmet.length === 0 ? 'pass' : unmet.some((gate) => gate.status === 'fail') ? 'fail' : 'inconclusive';
  const clauses = (status === 'pass' ? gates : unmet).map(
    (gate) =>
      `${getEstimate(gate).name}${gate.slice === undefined ? '' : ` in ${gate.slice}`} is ${formatGatedEstimate(getEstimate(gate), gate)}, and ${SUBJECTS[gate.on]} must be ${formatRequirement(gate)}`,
  );
  const headline = { pass: 'Passed', fail: 'Failed', inconclusive: 'Not passed: inconclusive' }[status];
  const passCount = `${formatAmount(gates.length - unmet.length)} of ${formatAmount(gates.length)} ${gates.some(({ slice }) => slice !== undefined) ? 'checks' : 'gates'} passed`;
  return {
    tone: GATE_TONES[status],
    headline,
    detail: `${gates.length > 1 ? `${passCount}. ` : ''}${joinTruncated(clauses)}.`,
  };
}
