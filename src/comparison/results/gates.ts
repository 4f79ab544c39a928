// Gates on the differences of models from their baseline.

import type { Context } from '../../core/context.ts';
import { createValidationError } from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import type { Metric } from '../../metric-engine/metric.ts';
import { evaluateGates, type Gate } from '../../statistics/gates.ts';
import type { Label } from '../../table/types.ts';
import { type Contrasts, findModelIndex, type Name } from '../contrasts.ts';
import type { ComparisonRow } from './findings.ts';

type DifferenceGate = Gate & { metric: string; model?: Name };

type GatedComparison = Pick<ComparisonRow, 'model' | 'baseline' | 'metric' | 'diff' | 'lower' | 'upper' | 'reason'> & {
  slice?: Label;
};

interface GateInputs {
  contrasts: Contrasts;
  confidence: number;
  metrics: readonly Pick<Metric, 'name' | 'range'>[];
  comparisons: readonly GatedComparison[];
  slices?: {
    count: number;
    rows: readonly GatedComparison[];
    /** Recomputes one metric's comparisons in the given slices at another confidence level. */
    recompute(slices: ReadonlySet<Label | undefined>, metric: string, confidence: number): GatedComparison[];
  };
}

function validateDifferenceGate(
  { min, max, model, metric }: DifferenceGate,
  { contrasts, metrics }: GateInputs,
  parameter: string,
) {
  const [minimum, maximum] = metrics.find(({ name }) => name === metric)?.range ?? [-Infinity, Infinity];
  const vacuousBound = [min, max].find((bound) => bound !== undefined && Math.abs(bound) >= maximum - minimum);
  if (vacuousBound !== undefined) {
    const detail = `\`${metric}\` cannot differ by more than ${maximum - minimum}, so a bound of ${vacuousBound} decides nothing. For ${Math.abs(vacuousBound)} in a hundred, write ${vacuousBound / 100}.`;
    throw createValidationError('invalid_gate', detail, { parameter });
  }
  if (model === undefined || findModelIndex(model, contrasts.names, `${parameter}.model`) !== contrasts.baseline)
    return;
  const detail = `\`${parameter}.model\` is the baseline. Gates bound a difference from it, so name another model.`;
  throw createValidationError('invalid_gate', detail, { parameter: `${parameter}.model` });
}

/** Evaluates each gate for every model, or for the model that it names. */
export function evaluateDifferenceGates(gates: readonly DifferenceGate[], inputs: GateInputs, { limits }: Context) {
  const { contrasts, confidence, comparisons, slices } = inputs;
  const { names } = contrasts;
  assertWithinLimit(limits, 'comparisons', gates.length * (names.length - 1) * (1 + (slices?.count ?? 0)));
  for (const [i, gate] of gates.entries()) validateDifferenceGate(gate, inputs, `gates[${i}]`);
  const selectRows = (gate: DifferenceGate, rows: readonly GatedComparison[]) => {
    const only = gate.model === undefined ? undefined : names[findModelIndex(gate.model, names, 'gates')];
    return rows
      .filter(
        (row) =>
          row.baseline === names[contrasts.baseline] && row.metric === gate.metric && row.model === (only ?? row.model),
      )
      .map(({ slice, model, baseline, metric, diff, lower, upper, reason }) => ({
        slice,
        model,
        baseline,
        metric,
        diff,
        lower,
        upper,
        reason,
      }));
  };
  return evaluateGates(gates, {
    confidence,
    overall: (gate) => selectRows(gate, comparisons),
    slices: slices && {
      count: slices.count,
      rows(gate, level) {
        const rows = selectRows(gate, slices.rows);
        if (gate.slices === 'all') return rows;
        const { min = -Infinity, max = Infinity } = gate;
        const outOfBounds = rows.filter(({ diff }) => diff !== null && (diff < min || diff > max));
        return selectRows(gate, slices.recompute(new Set(outOfBounds.map(({ slice }) => slice)), gate.metric, level));
      },
    },
  });
}
