import { gatherRows } from '../../math/arrays.ts';
import { countCodes, type EncodedColumn } from '../../math/codes.ts';
import type { Population } from './types.ts';

/** Renumbers codes so that all are in use, keeping their order. */
function dropUnusedCodes(codes: Int32Array, size: number): EncodedColumn {
  const renumbered = countCodes({ codes, size });
  let used = 0;
  for (let code = 0; code < size; code++) if (renumbered[code] > 0) renumbered[code] = used++;
  return { codes: gatherRows(renumbered, codes), size: used };
}

/** The population made of `rows`, in their order. */
export function subsetPopulation({ strata, groups, times }: Population, rows: Int32Array): Population {
  const restrict = (coded?: EncodedColumn) => coded && dropUnusedCodes(gatherRows(coded.codes, rows), coded.size);
  return { n: rows.length, strata: restrict(strata), groups: restrict(groups), times: restrict(times) };
}
