import type { Sample } from '../../metric-engine/sample.ts';
import type { Direction } from './direction.ts';

/** A row is an item. */
export interface ScoresSample extends Sample {
  task: 'scores';
  /** The mean of the item's samples. */
  score: Float64Array;
  /** How many samples each item has, where they were repeated. */
  samples?: Float64Array;
  /** The mean squared deviation of those samples. */
  withinVariance?: Float64Array;
  /** A human score, or NaN where there is none. */
  gold?: Float64Array;
  /** Every sample is right or wrong. */
  isBinary: boolean;
  /** Undefined if the direction is unknown. */
  better?: Direction;
}
