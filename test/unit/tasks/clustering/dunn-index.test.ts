import { expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { postOk } from '../../../support/api.ts';

const shapes = {
  apart: (random, cluster) => 6 * Math.sin(7 * cluster) + random.normal(),
  overlapping: (random) => random.normal(),
  'on a grid': (random, cluster) => 3 * cluster + random.below(5),
  'far from zero': (random, cluster) => 1e9 + cluster + random.uniform(),
  'heavy-tailed': (random, cluster) => cluster + random.normal() / random.normal(),
};

test.each(Object.keys(shapes).flatMap((shape) => [1, 2, 7].map((width) => [shape, width])))(
  'dunn matches brute force when clusters are %s, in %i dimensions',
  async (shape, width) => {
    const random = new Random(width);
    for (const clusters of [2, 5, 40]) {
      const y_pred = Array.from({ length: 200 }, () => random.below(clusters));
      const features = y_pred.map((cluster) => Array.from({ length: width }, () => shapes[shape](random, cluster)));
      const count = y_pred.map(() => random.below(3));
      let [separation, diameter] = [Infinity, 0];
      for (const [a, point] of features.entries()) {
        for (let b = 0; b < a; b++) {
          if (count[a] === 0 || count[b] === 0) continue;
          const distance = Math.hypot(...point.map((value, j) => value - features[b][j]));
          if (y_pred[a] === y_pred[b]) diameter = Math.max(diameter, distance);
          else separation = Math.min(separation, distance);
        }
      }
      const { metrics } = await postOk('/v1/metrics', {
        task: 'clustering',
        y_pred,
        features,
        count,
        metrics: ['dunn'],
      });
      expect(Math.abs(metrics.dunn.value - separation / diameter)).toBeLessThanOrEqual(1e-12 * metrics.dunn.value);
    }
  },
);
