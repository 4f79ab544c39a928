import type { Random } from '../../../../src/math/random.ts';
import type { ForecastSample } from '../../../../src/tasks/forecast/sample.ts';
import type { Population } from '../population.ts';

/** A stationary AR(1) process of variance 1. */
export function drawAutoregression(random: Random, length: number, rho: number): Float64Array {
  let last = random.normal();
  return Float64Array.from({ length }, () => {
    last = rho * last + Math.sqrt(1 - rho * rho) * random.normal();
    return last;
  });
}

/** Each of `size` series has `n` time steps. Half the error variance is common to all series. */
const createForecastPopulation = (name: string, rho: number, size: number, sizes: number[]): Population => ({
  name,
  sizes,
  options: { quantile: 0.8 },
  draw(random, n) {
    const common = drawAutoregression(random, n, rho);
    const seriesErrors = Array.from({ length: size }, () => drawAutoregression(random, n, rho));
    const series = Int32Array.from({ length: n * size }, (_, row) => row % size);
    const times = series.map((_, row) => Math.floor(row / size));
    const predicted = Float64Array.from(series, (code) => 100 + 10 * code + 5 * random.normal());
    const truth = predicted.map(
      (value, row) => value + 0.2 + 2 * (common[times[row]] + seriesErrors[series[row]][times[row]]),
    );
    const absolute = Float64Array.from({ length: size }, (_, code) => 2 + code);
    const sample: ForecastSample = {
      task: 'forecast',
      truth,
      predicted,
      series,
      lower: predicted.map((value) => value - 3.5),
      upper: predicted.map((value) => value + 3.5),
      level: 0.8,
      naive: { absolute, squared: absolute.map((scale) => 1.5 * scale ** 2) },
    };
    return { sample, design: { rows: n * size, group: { codes: times, size: n }, serial: true } };
  },
});

export default [
  createForecastPopulation('independent errors', 0, 1, [30, 100, 1000]),
  createForecastPopulation('AR(1) of 0.5', 0.5, 1, [30, 100, 1000]),
  createForecastPopulation('AR(1) of 0.8', 0.8, 1, [100, 365]),
  { ...createForecastPopulation('10 series, AR(1) of 0.5', 0.5, 10, [28, 100]), populationSize: 50_000 },
];
