// Means, ratios, clustered means and CUPED share one formula: y / d - sum of theta * (x / w - overall x / w).
import {
  applyDeltaMethod,
  applyJackknifeCorrection,
  computeRatioGradient,
  computeRatioOfMeans,
  D,
  type MeanEstimate,
} from '../../statistics/mean.ts';
import { type LinearCombination, type Moments, poolMoments } from '../../statistics/moments.ts';
import { hasCovariateAt, type SufficientStatistics, W, X } from '../aggregation/sufficient-statistics.ts';

export interface MeanEstimates {
  arms: MeanEstimate[];
  /** The variance of the covariates' overall value. It is common to all adjusted means, so it affects only the lift. */
  sharedVariance: number;
  adjustment?: {
    /** A list where there are several covariates. */
    theta: number | number[];
    /** The fraction of the variance that the covariates explain, over all units. */
    varianceReduction: number;
    /** The covariates' weighted sum in each variant, which randomisation should have balanced. */
    covariates: MeanEstimate[];
  };
}

/** The covariates' sum with weights `theta`, over w, and its derivative in each mean. */
function combineCovariates({ means }: Moments, theta: readonly number[]) {
  const w = means[W];
  const value = theta.reduce((sum, weight, i) => sum + weight * means[X + i], 0) / w;
  return { value, slopes: [0, 0, -value / w, ...theta.map((weight) => weight / w)] };
}

const subtractScaled = (a: LinearCombination, factor: number, b: LinearCombination) =>
  b.map((value, i) => (a[i] ?? 0) - factor * value);

/** Least squares by Gram-Schmidt, skipping a covariate that is collinear with earlier ones. */
function fitCovariateCoefficients(all: Moments): number[] | undefined {
  const zeros = all.means.slice(X).map(() => 0);
  const getGradient = (theta: number[]) => combineCovariates(all, theta).slopes;
  const project = (gradient: LinearCombination, axis: number[]) =>
    all.covariance(gradient, getGradient(axis)) / all.variance(getGradient(axis));
  const axes: number[][] = [];
  for (const i of zeros.keys()) {
    const orthogonal = axes.reduce(
      (residual, axis) => subtractScaled(residual, project(getGradient(residual), axis), axis),
      zeros.with(i, 1),
    );
    if (Number.isFinite(project(computeRatioGradient(all), orthogonal))) axes.push(orthogonal);
  }
  return axes.length > 0
    ? axes.reduce((sum, axis) => subtractScaled(sum, -project(computeRatioGradient(all), axis), axis), zeros)
    : undefined;
}

/** Each coefficient costs a degree of freedom, and its estimation error adds variance through chance imbalance. */
function adjustForFittedCoefficients(mean: MeanEstimate, coefficientCount: number, df: number): MeanEstimate {
  const residualDf = df - coefficientCount;
  if (residualDf <= 1) return { ...mean, df: 0 };
  return {
    ...mean,
    se: mean.se * Math.sqrt((df / residualDf) * (1 + coefficientCount / (residualDf - 1))),
    df: (mean.df * residualDf) / df,
  };
}

/** Each variable's mean over the units that have it. */
function computeImputationMeans(armStatistics: readonly SufficientStatistics[]): number[] {
  const parts = armStatistics.flatMap(({ parts }) => parts);
  const width = Math.max(D + 1, ...parts.map(([, { means }]) => means.length));
  return Array.from({ length: width }, (_, index) => {
    const observed = parts.filter(([covariateMask]) => index > D && hasCovariateAt(covariateMask, Math.max(X, index)));
    return poolMoments(observed.map(([, part]) => part)).means[index] ?? 1;
  });
}

/**
 * Each variant's estimate, adjusted by CUPED (Deng et al. 2013) unless the covariates are constant or absent from a
 * variant. `standard` uses the delta method at any sample size.
 */
export function estimateArmMeans(armStatistics: readonly SufficientStatistics[], standard = false): MeanEstimates {
  const imputationMeans = computeImputationMeans(armStatistics);
  const arms = armStatistics.map((statistics) => statistics.impute(imputationMeans));
  const all = poolMoments(arms.map(({ moments }) => moments));
  const hasCovariate = ({ parts }: SufficientStatistics, i: number) =>
    parts.length === 0 || (parts.some(([covariateMask]) => covariateMask > 0) && arms[i].moments.means[W] !== 0);
  // Each pooled coefficient absorbs about 1 / n of the effect, so several are fitted within variants (ANCOVA).
  const covariateCount = all.means.length - X;
  const basis = covariateCount > 1 ? poolMoments(arms.map(({ moments }) => moments.at(all.means))) : all;
  const theta = armStatistics.every(hasCovariate) ? fitCovariateCoefficients(basis) : undefined;
  const overall = theta && combineCovariates(all, theta);

  const means = arms.map(({ moments, large: getHighLeverageUnits }) => {
    let [value, gradient] = [computeRatioOfMeans(moments), computeRatioGradient(moments)];
    if (theta && overall) {
      const armCovariates = combineCovariates(moments, theta);
      [value, gradient] = [
        value - (armCovariates.value - overall.value),
        subtractScaled(gradient, 1, armCovariates.slopes),
      ];
    }
    const delta = applyDeltaMethod(moments, value, gradient);
    const mean = standard ? delta : applyJackknifeCorrection(delta, moments, gradient, getHighLeverageUnits);
    return theta && covariateCount > 1 ? adjustForFittedCoefficients(mean, covariateCount, all.n - arms.length) : mean;
  });
  if (!theta || !overall) return { arms: means, sharedVariance: 0 };

  const covariates = arms.map(({ moments }) => {
    const { value, slopes: gradient } = combineCovariates(moments, theta);
    return applyDeltaMethod(moments, value, gradient);
  });
  const [sharedVariance, total] = [all.variance(overall.slopes), all.variance(computeRatioGradient(all))];
  const varianceReduction = total > 0 && total + sharedVariance < Infinity ? Math.min(1, sharedVariance / total) : 0;
  const adjustment = { theta: theta.length === 1 ? theta[0] : theta, varianceReduction, covariates };
  return { arms: means, sharedVariance, adjustment };
}
