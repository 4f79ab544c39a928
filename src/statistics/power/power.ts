// Statistical power.
import { normal } from '../../math/distributions.ts';
import { type DecisionRule, orientStatistic } from '../sequential/decision-rule.ts';

/** The probability that a unit-variance normal with mean `shift` exceeds `critical` in a tested direction. */
export function computeNormalPower(shift: number, critical: number, { alternative }: DecisionRule): number {
  const orientedShift = orientStatistic(alternative, shift);
  return (
    normal.cdf(orientedShift - critical) + (alternative === 'two-sided' ? normal.cdf(-orientedShift - critical) : 0)
  );
}

/** The noncentral t tail, by integrating normal power over the log variance estimate. `shift` is in standard errors. */
export function computeTPower(shift: number, df: number, rule: DecisionRule): number {
  const critical = rule.critical(df);
  const step = Math.min(0.15, 0.5 * Math.sqrt(2 / df));
  let [power, total] = [0, 0];
  for (const direction of [1, -1]) {
    for (let i = direction > 0 ? 0 : -1, weight = 1; weight > 1e-10; i += direction) {
      weight = Math.exp((df / 2) * (i * step - Math.expm1(i * step)));
      total += weight;
      power += weight * computeNormalPower(shift, critical * Math.exp((i * step) / 2), rule);
    }
  }
  return power / total;
}
