import { taskNames } from '../../../src/tasks/registry.ts';
import type { Population } from './population.ts';

/** A task without a populations file fails to load, so every task is checked. */
export const populationsByTask: Record<string, Population[]> = {};
for (const task of [...taskNames, 'bootstrap'])
  populationsByTask[task] = (await import(`./populations/${task}.ts`)).default;
