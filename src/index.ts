// The package. A Worker's own entry is worker.ts, since the runtime takes every export of that for a handler.
export type * from '../schemas/library.ts';
export { Problem } from './core/problem.ts';
export * from './operations/functions.ts';
export { default } from './worker.ts';
