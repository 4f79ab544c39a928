import { allocateInt32 } from '../../core/resources/arena.ts';
import type { LabelColumn } from '../../table/types.ts';

export const MISSING_SEGMENT = '(missing)';

type Segments = Pick<LabelColumn, 'codes' | 'levels'>;

/**
 * The same column with `MISSING_SEGMENT` as level 0, whether or not a row has it, so that codes stay valid from one
 * batch of a scan to the next. A value that is spelled the same joins it.
 */
export function fillMissingSegment({ codes, levels }: Segments): Segments {
  const literalCode = levels.indexOf(MISSING_SEGMENT);
  const filled = allocateInt32(codes.length);
  for (let i = 0; i < codes.length; i++) filled[i] = codes[i] === literalCode ? 0 : codes[i] + 1;
  return { codes: filled, levels: [MISSING_SEGMENT, ...levels] };
}
