// The planned allocation of units to variants (`expected_split`).
import type { Context } from '../../../core/context.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import {
  createInvalidParameterError,
  createMissingParameterError,
  createValidationError,
} from '../../../core/problem.ts';
import { toLabel } from '../../../table/labels.ts';
import type { Label } from '../../../table/types.ts';
import type { VariantCounts } from '../../experiment.ts';
import { assertDistinctVariants, normalizeWeights } from '../../variants.ts';

type Weights = Record<string, number>;
/** Weights by variant, or by stratum and variant. */
export type ExpectedSplit = Record<string, number | Weights>;

export class PlannedSplit {
  readonly #overall?: Map<Label, number>;
  readonly #byStratum?: Map<Label, Map<Label, number>>;

  constructor(expectedSplit: ExpectedSplit | undefined, isStratified: boolean, { limits, assumed }: Context) {
    const parseWeights = (weights: Weights) => {
      const labels = Object.keys(weights).map(toLabel);
      assertDistinctVariants(labels, 'expected_split', limits);
      const values = Object.values(weights);
      if (values.some((weight) => weight > 0)) return new Map(labels.map((label, i) => [label, values[i]]));
      throw createInvalidParameterError(
        'expected_split',
        '`expected_split` gives no variant any units. Make the weights in use positive.',
      );
    };
    const entries = Object.entries(expectedSplit ?? {});
    const strata = entries.filter(([, weights]) => typeof weights === 'object');
    if (!expectedSplit) assumed.add('expected_split', null, 'The variants are assumed to have equal planned sizes.');
    else if (strata.length === 0) this.#overall = parseWeights(expectedSplit as Weights);
    else if (strata.length < entries.length) {
      throw createInvalidParameterError(
        'expected_split',
        '`expected_split` is {variant: weight} or {stratum: {variant: weight}}, not a mix.',
      );
    } else if (!isStratified) {
      throw createMissingParameterError(
        'stratify',
        '`expected_split` is by stratum, so name the column of strata in `stratify`.',
      );
    } else
      this.#byStratum = new Map(
        strata.map(([stratum, weights]) => [toLabel(stratum), parseWeights(weights as Weights)]),
      );
  }

  get isByStratum(): boolean {
    return this.#byStratum !== undefined;
  }

  /** The observed variants and those with a positive planned weight. A retired variant without units is omitted. */
  variants(observed: readonly Label[], counts: VariantCounts, strata: readonly Label[]): Label[] {
    if (!this.#overall && !this.#byStratum) return [...observed];
    const plans = this.#overall ? [this.#overall] : strata.map((stratum) => this.#getStratumPlan(stratum));
    const unplanned = observed.find((label) => !plans.some((plan) => plan.has(label)));
    if (unplanned !== undefined) {
      const detail = `\`expected_split\` lacks the variant ${quoteValue(unplanned)}. Give every variant its weight, or remove its rows.`;
      throw createValidationError('unknown_variant', detail, { parameter: 'expected_split' });
    }
    const planned = plans.flatMap((plan) => [...plan].flatMap(([label, weight]) => (weight > 0 ? label : [])));
    return [...new Set([...observed.filter((_, variant) => counts[variant]), ...planned])];
  }

  #getStratumPlan(stratum: Label): Map<Label, number> {
    const plan = this.#byStratum?.get(stratum);
    if (plan) return plan;
    const detail = `\`expected_split\` lacks the stratum ${quoteValue(stratum)}; it has ${formatList([...(this.#byStratum?.keys() ?? [])])}. Give every stratum its weights.`;
    throw createInvalidParameterError('expected_split', detail);
  }

  /** `stratum` is needed if the split is by stratum. */
  getFractions(variants: readonly Label[], stratum?: Label): number[] {
    const plan = this.#byStratum && stratum !== undefined ? this.#getStratumPlan(stratum) : this.#overall;
    return normalizeWeights(variants.map((label) => (plan ? (plan.get(label) ?? 0) : 1)));
  }
}
