import {
  createPopulation,
  EVEN_THIRDS,
  type Population,
  type Sampling,
  toClasses,
  UNEVEN_QUARTERS,
} from '../population.ts';

/** Class centers are on a line at intervals of `distance`. Each row is assigned to the nearest center. */
const createClusterPopulation = (name: string, sampling: Sampling, cuts: number[], distance: number): Population => ({
  ...createPopulation(name, sampling, (noise) => {
    const truth = toClasses(noise(), cuts);
    const positions = noise().map((z, row) => z + distance * truth[row]);
    const predicted = toClasses(
      positions,
      cuts.map((_, i) => distance * (i + 0.5)),
    );
    const size = cuts.length + 1;
    return {
      task: 'clustering',
      countsPairs: true,
      classes: size,
      clusters: size,
      truth,
      predicted,
      features: [positions, noise()],
    };
  }),
  truth({ name }, n, valueAt) {
    const [clusters, size] = [cuts.length + 1, 100_000];
    if (name === 'calinski_harabasz') return (valueAt(size) * (n - clusters)) / (size - clusters);
    // The silhouette is O(n²), so the mean of several samples replaces one large sample.
    const samples = Array.from({ length: Math.max(2, n / 50) }, (_, seed) => seed);
    if (name === 'silhouette') return samples.reduce((total, seed) => total + valueAt(2000, seed), 0) / samples.length;
  },
});

export default [
  createClusterPopulation('overlapping', 'plain', EVEN_THIRDS, 0.7),
  createClusterPopulation('3 clusters', 'plain', EVEN_THIRDS, 2.5),
  createClusterPopulation('4 clusters, one rare', 'plain', UNEVEN_QUARTERS, 3.2),
  createClusterPopulation('near-perfect', 'plain', EVEN_THIRDS, 4.6),
  createClusterPopulation('grouped', 'grouped', EVEN_THIRDS, 3),
];
