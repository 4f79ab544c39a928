// Two paired proportions: McNemar's exact test, with the melded interval of Fay and Lumbard (2021).
import { beta, normal } from '../../math/distributions.ts';
import { computeBetaKernel, incompleteBeta } from '../../math/incomplete-beta.ts';
import { invertTail } from '../../math/root-finding.ts';
import { computeDoubledTail } from './binomial.ts';
import type { DifferenceTest } from './difference.ts';

type BetaShapes = readonly [a: number, b: number];

const computeBetaMean = ([a, b]: BetaShapes) => a / (a + b);
const computeBetaSd = ([a, b]: BetaShapes) => Math.sqrt((a * b) / (a + b + 1)) / (a + b);

/** A tail of a beta variable at x, and its derivative in x. */
function computeBetaTail(x: number, [a, b]: BetaShapes, upper = false): [tail: number, slope: number] {
  if (!(x > 0 && x < 1)) return [Number(x <= 0 === upper), 0];
  const [tail, slope] = incompleteBeta((x * b) / ((1 - x) * a), a, b, upper);
  return [tail, slope / (x * (1 - x))];
}

/** The trapezoid rule for a mean over a beta variable, on a scale of log odds that is stretched to reach the tails. */
function buildQuadratureNodes([a, b]: BetaShapes): { x: number; weight: number }[] {
  const nodes = Array.from({ length: 41 }, (_, i) => {
    const t = (i - 20) / 7;
    const odds = Math.exp(2 * Math.sinh(t) * Math.sqrt(1 / a + 1 / b));
    return { x: (a * odds) / (a * odds + b), weight: computeBetaKernel(odds, a, b) * Math.cosh(t) };
  });
  const total = nodes.reduce((all, { weight }) => all + weight, 0);
  return nodes.map(({ x, weight }) => ({ x, weight: weight / total })).filter(({ weight }) => weight > 1e-15);
}

/**
 * The difference is T (2B - 1), where T is the fraction of discordant rows and B the model's fraction of
 * wins among those. The bound is a quantile of that product, with T and B drawn from Clopper and Pearson's beta
 * distributions. B alone sets the sign, just as in the test, so the two agree.
 */
function computeLowerBound(wins: number, losses: number, n: number, tail: number, isPositive: boolean): number {
  const discordant = wins + losses;
  const discordance: BetaShapes = isPositive ? [discordant, n - discordant + 1] : [discordant + 1, n - discordant];
  const won: BetaShapes = [wins, losses + 1];
  if (wins === 0) return discordance[1] === 0 ? -1 : -beta.upperQuantile(tail, ...discordance);
  if (discordance[1] === 0) return 2 * beta.quantile(tail, ...won) - 1;

  const edge = 2 * computeBetaMean(won) - 1;
  const [fromDiscordance, fromWins] = [
    Math.abs(edge) * computeBetaSd(discordance),
    2 * computeBetaMean(discordance) * computeBetaSd(won),
  ];
  // The mean is taken over the factor that matters less, in which the other's tail is smooth.
  const overDiscordance = fromDiscordance < fromWins;
  const nodes = buildQuadratureNodes(overDiscordance ? discordance : won);
  const sign = isPositive ? 1 : -1;
  const computeCdf = (size: number): [number, number] => {
    let [probability, slope] = [0, 0];
    for (const { x, weight } of nodes) {
      const scaled = (sign * size) / (overDiscordance ? 2 * x : 2 * x - 1);
      const [nodeTail, nodeSlope] = overDiscordance
        ? computeBetaTail(0.5 + scaled, won)
        : computeBetaTail(scaled, discordance, x < 0.5);
      probability += weight * nodeTail;
      if (nodeSlope !== 0) slope += weight * nodeSlope * scaled;
    }
    return [probability, slope];
  };
  const guess =
    computeBetaMean(discordance) * edge - normal.upperQuantile(tail) * Math.hypot(fromDiscordance, fromWins);
  return sign * Math.min(1, invertTail(computeCdf, tail, !isPositive, Math.abs(guess)));
}

export const computeMcnemarPValue = (wins: number, losses: number) =>
  computeDoubledTail(Math.min(wins, losses), wins + losses, 0.5);

/** Of `n` rows, the model alone scores on `wins` and the baseline alone on `losses`. */
export function runMcnemarTest(wins: number, losses: number, n: number, confidence: number): DifferenceTest {
  const pValue = computeMcnemarPValue(wins, losses);
  const [tail, differs] = [(1 - confidence) / 2, pValue < 1 - confidence];
  return {
    test: 'mcnemar',
    diff: (wins - losses) / n,
    lower: computeLowerBound(wins, losses, n, tail, differs && wins > losses),
    upper: -computeLowerBound(losses, wins, n, tail, differs && losses > wins),
    statistic: Math.min(wins, losses),
    df: null,
    pValue,
    reason: null,
    se: Math.sqrt((wins + losses - (wins - losses) ** 2 / n) / (n * (n - 1))),
  };
}
