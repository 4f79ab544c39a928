import type { Sample } from '../../metric-engine/sample.ts';

/** Set i holds the items from `starts[i]` up to `starts[i + 1]`. */
export interface Sets {
  starts: Int32Array;
  items: Int32Array;
}

export const [HIT, FALSE_ALARM, MISS] = [0, 1, 2];

export interface MultilabelSample extends Sample {
  task: 'multilabel';
  labels: number;
  /** Each row's index into the sets, which slicing does not copy. */
  set: Int32Array;
  truth: Sets;
  /** 3 × label + `HIT`, `FALSE_ALARM` or `MISS`, for each label that is true or predicted. */
  outcomes?: Sets;
}
