import { formatLabel } from '../../core/messages.ts';
import { formatShortPercentage, formatSignificant } from '../../core/number-format.ts';
import type { Comparison } from './comparison.ts';

const AGGREGATE_WORDS = {
  sum: '',
  any: 'share with any',
  count: 'count',
  mean: 'mean of each',
  max: 'largest of each',
};

/** What was measured, as in "revenue per user (capped at 91.7, adjusted by CUPED)". */
export function describeMetric(
  { metric, estimator }: Pick<Comparison, 'metric' | 'estimator'>,
  stratify?: string,
): string {
  const { name, unitName, aggregate, windowDays: days, cap, hasCovariate } = metric;
  const options = [
    aggregate && AGGREGATE_WORDS[aggregate],
    estimator.quantile !== undefined && `${formatShortPercentage(estimator.quantile)} quantile`,
    estimator.horizon !== undefined && `share retained at ${estimator.horizon}`,
    cap !== undefined && `capped at ${formatSignificant(cap)}`,
    (estimator.estimates?.adjustment || (stratify && hasCovariate)) && 'adjusted by CUPED',
    stratify && `stratified by ${formatLabel(stratify)}`,
  ].filter(Boolean);
  const window = days === undefined ? '' : ` over ${days} day${days === 1 ? '' : 's'}`;
  return `${formatLabel(name)}${unitName ? ` per ${unitName}` : ''}${window}${options.length > 0 ? ` (${options.join(', ')})` : ''}`;
}
