// Measures the error of estimates from pre-aggregated input against those from raw rows.
const listEstimates = ({ metrics = {}, slices = [], comparisons = [], models = [], results = [] }) => [
  ...Object.entries(metrics).flatMap(([metric, estimate]) => ('value' in estimate ? { metric, ...estimate } : [])),
  ...models,
  ...[...slices, ...comparisons].map(({ diff, ...row }) => ({ value: diff, ...row })),
  ...results
    .filter((row) => 'diff' in row)
    .map(({ metric, variant, diff, diff_lower, diff_upper }) => ({
      metric,
      model: variant,
      value: diff,
      lower: diff_lower,
      upper: diff_upper,
    })),
];

const getName = ({ metric, slice = '', model = '', baseline = '' }) =>
  [metric, slice, model, baseline].join(' ').trim();

/**
 * Returns the error of each value and bound of `actual`, as a fraction of the half-width of the interval in `expected`.
 */
export function measureErrors(actual, expected) {
  const expectedByName = new Map(listEstimates(expected).map((estimate) => [getName(estimate), estimate]));
  return listEstimates(actual).flatMap((estimate) => {
    const { value, lower, upper } = expectedByName.get(getName(estimate));
    // An interval may be open on one side. An estimate without one must be exact, apart from rounding.
    const distances = [lower, upper].flatMap((bound) => (bound === null ? [] : Math.abs(bound - value)));
    const meanDistance = distances.reduce((total, distance) => total + distance / distances.length, 0);
    const halfWidth = meanDistance + 1e-9 * Math.abs(value) + 1e-14;
    return Object.entries({ value, lower, upper }).map(([key, number]) => ({
      name: `${key} of ${getName(estimate)}`,
      error: (estimate[key] === null) !== (number === null) ? Infinity : Math.abs(estimate[key] - number) / halfWidth,
    }));
  });
}

/** The documented error bound. */
const MAX_ERROR = 0.05;

export function listErrorsOverBound(actual, expected) {
  return measureErrors(actual, expected).filter(({ error }) => !(error <= MAX_ERROR));
}
