import { type Bounds, type IntervalContext, type IntervalMethod, unionIntervals } from './interval-method.ts';
import { boundMeanByPseudoObservations } from './pseudo-observations.ts';
import { computeModifiedWilsonInterval, computeWilsonInterval } from './wilson.ts';

/** An interval for a proportion over the bins that `isTrial` selects, rescaled to the metric's range. */
export function createProportionInterval<Summary>(
  isTrial?: (summary: Summary, bin: number) => boolean,
): IntervalMethod<Summary> {
  const countEffectiveTrials = ({ summary, effectiveRows }: IntervalContext<Summary>, weightsFollowOutcome?: true) =>
    effectiveRows(isTrial && ((bin) => isTrial(summary, bin)), undefined, weightsFollowOutcome);

  function applyFormula(
    formula: typeof computeWilsonInterval,
    { value, range: [minimum, maximum], z }: IntervalContext<Summary>,
    trials: number,
  ): Bounds {
    const [lower, upper] = formula((value - minimum) / (maximum - minimum), trials, z);
    return [minimum + lower * (maximum - minimum), minimum + upper * (maximum - minimum)];
  }

  return {
    name: 'modified_wilson',
    bounds(context) {
      const trials = countEffectiveTrials(context);
      if (!context.typicalWeights(() => 0, 1)) return applyFormula(computeModifiedWilsonInterval, context, trials);
      // Low-weight rows may have the rarer outcome by design or by chance, so take the union of the intervals for both
      // cases.
      return unionIntervals(
        applyFormula(computeModifiedWilsonInterval, context, countEffectiveTrials(context, true)),
        boundMeanByPseudoObservations(context, trials, context.range),
      );
    },
    standard: {
      name: 'wilson',
      bounds: (context) => applyFormula(computeWilsonInterval, context, countEffectiveTrials(context)),
    },
  };
}

export const proportionInterval: IntervalMethod = createProportionInterval();
