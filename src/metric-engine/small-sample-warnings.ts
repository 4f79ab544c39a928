import type { Context } from '../core/context.ts';
import { countIndependentUnits, type SamplingDesign } from '../statistics/resampling/sampling-design.ts';

export const MIN_RELIABLE_COUNT = 10;

/** Warns where a design has too few units for any interval to be much use. */
export function warnIfFewUnits(design: SamplingDesign, { warnings }: Context): void {
  const groups = design.group ? countIndependentUnits(design) : MIN_RELIABLE_COUNT;
  if (groups < MIN_RELIABLE_COUNT) {
    warnings.add('few_groups', `Intervals rest on the number of groups, and ${groups} is too few to trust them.`);
  }
  if (design.stratum && countIndependentUnits(design) < MIN_RELIABLE_COUNT * design.stratum.size) {
    const message = `The strata have fewer than ${MIN_RELIABLE_COUNT} ${design.group ? 'groups' : 'rows'} each on average, so resampling within them understates the error. Use a coarser \`stratify\`.`;
    warnings.add('small_strata', message);
  }
}
