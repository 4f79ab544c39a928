export interface ColumnMoments {
  mean: number;
  /** With n in the denominator. Exactly 0 for a constant column. */
  variance: number;
}

/** A column that varies only in its last bits is constant; scaling it would blow rounding up into a feature. */
export const isConstant = (mean: number, variance: number) => variance <= (8 * Number.EPSILON * mean) ** 2 + 1e-280;

/** One pass, about the first value so that a large offset costs no precision. */
export function computeColumnMoments(column: Float64Array, rows: Int32Array): ColumnMoments {
  const origin = column[rows[0]];
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < rows.length; i++) {
    const deviation = column[rows[i]] - origin;
    sum += deviation;
    squares += deviation * deviation;
  }
  const shift = sum / rows.length;
  const variance = squares / rows.length - shift * shift;
  return { mean: origin + shift, variance: isConstant(origin + shift, variance) ? 0 : variance };
}

/** A feature becomes (value - centre) × factor. */
export interface Scale {
  center: number;
  factor: number;
}

/** Standardises to mean 0 and variance 1 on `rows`. A column that is constant there maps to 0. */
export function fitStandardScale(column: Float64Array, rows: Int32Array): Scale {
  const { mean, variance } = computeColumnMoments(column, rows);
  return { center: mean, factor: variance > 0 ? 1 / Math.sqrt(variance) : 0 };
}

export function gatherScaled(column: Float64Array, rows: Int32Array, { center, factor }: Scale, out: Float64Array) {
  const n = rows.length;
  let i = 0;
  for (; i + 3 < n; i += 4) {
    out[i] = (column[rows[i]] - center) * factor;
    out[i + 1] = (column[rows[i + 1]] - center) * factor;
    out[i + 2] = (column[rows[i + 2]] - center) * factor;
    out[i + 3] = (column[rows[i + 3]] - center) * factor;
  }
  for (; i < n; i++) out[i] = (column[rows[i]] - center) * factor;
}
