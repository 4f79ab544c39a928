import { createConflictError, createInvalidParameterError, createMissingParameterError } from '../../core/problem.ts';
import type { Aggregate } from './aggregates.ts';
import type { Better, Goal, GoalRequest } from './goals.ts';

export type MissingPolicy = 'error' | 'drop' | 'zero';
export type AnalysisLevel = 'row' | 'unit';

type FilterValue = string | number | boolean;

/** An entry of `metrics`, as sent. */
export interface MetricRequest {
  column?: string;
  name?: string;
  denominator?: string;
  covariate?: string | string[];
  covariate_denominator?: string;
  quantile?: number;
  winsorize?: number | number[];
  ignore_zeros?: boolean;
  per?: AnalysisLevel;
  aggregate?: Aggregate;
  missing?: MissingPolicy;
  better?: Better;
  guardrail?: number;
  // Only for retention.
  duration?: string;
  event?: string;
  event_value?: FilterValue;
  censored?: string;
  horizon?: number;
  // Only for events.
  where?: Record<string, FilterValue | FilterValue[]>;
  window_days?: number;
  covariate_days?: number;
}

/** The request parameters that apply to all metrics. */
export interface MetricsRequest extends GoalRequest, Pick<MetricRequest, 'per' | 'aggregate' | 'missing'> {
  metrics?: readonly (string | MetricRequest)[];
  unit?: unknown;
  timeline?: 'day' | 'week';
}

export interface RowMetric extends Goal, Omit<MetricRequest, keyof Goal | 'winsorize'> {
  /** The metric's parameter path, for errors. */
  parameter: string;
  column: string;
  /** The quantiles at which values are floored and capped. */
  winsorize?: [lower: number, upper: number];
  per: AnalysisLevel;
  /** `per` is unspecified, so the metric is valid only if each unit has one row. */
  needsPer?: boolean;
  missing: MissingPolicy;
}

export const toMetricRequest = (entry: string | MetricRequest): MetricRequest =>
  typeof entry === 'string' ? { column: entry } : entry;

export const listCovariates = ({ covariate = [] }: MetricRequest) => [covariate].flat();

export function resolveWinsorLevels({ winsorize }: MetricRequest, parameter: string): [number, number] | undefined {
  if (winsorize === undefined) return undefined;
  const levels = [winsorize].flat();
  const [lower, upper] = levels.length === 1 ? [0, levels[0]] : levels;
  if (levels.length <= 2 && lower < 0.5 && upper > 0.5) return [lower, upper];
  const detail = `\`${parameter}.winsorize\` is the quantile at which values are capped, such as 0.99 for the top 1%, or a pair such as [0.01, 0.99] for both ends.`;
  throw createInvalidParameterError(`${parameter}.winsorize`, detail);
}

type Option = keyof MetricRequest;
const CONFLICTING_OPTIONS: Partial<Record<Option, Option[]>> = {
  quantile: ['denominator', 'covariate', 'covariate_days', 'winsorize'],
};
const REQUIRED_OPTIONS: Partial<Record<Option, Option>> = {
  covariate_denominator: 'covariate',
  ignore_zeros: 'winsorize',
};

export function validateMetricOptions(request: MetricRequest, parameter: string): void {
  const has = (option: Option) => request[option] !== undefined;
  for (const option of (Object.keys(request) as Option[]).filter(has)) {
    const [conflicting, requiredOption] = [CONFLICTING_OPTIONS[option]?.find(has), REQUIRED_OPTIONS[option]];
    if (conflicting) {
      const detail = `\`${parameter}\` has both \`${option}\` and \`${conflicting}\`, which are mutually exclusive. Remove one.`;
      throw createConflictError(`${parameter}.${conflicting}`, detail);
    }
    if (requiredOption && !has(requiredOption)) {
      throw createMissingParameterError(
        `${parameter}.${requiredOption}`,
        `\`${parameter}\` has \`${option}\`, so it needs \`${requiredOption}\`.`,
      );
    }
  }
  if (has('covariate_denominator') && listCovariates(request).length > 1) {
    throw createConflictError(
      `${parameter}.covariate`,
      `\`${parameter}\` has \`covariate_denominator\`, so it takes one \`covariate\`.`,
    );
  }
  if (request.column !== undefined && listCovariates(request).includes(request.column)) {
    const detail = `\`${parameter}\` is its own covariate, which would remove the effect. Name a column measured before the test began.`;
    throw createConflictError(`${parameter}.covariate`, detail);
  }
}
