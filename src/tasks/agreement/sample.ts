/** A row is an item that at least two raters rated. */
export interface AgreementSample {
  task: 'agreement';
  countsPairs: true;
  /** For each rater, the code of each item's rating, or -1 if missing. */
  ratings: Int32Array[];
  /** The rating scale. It is an object so that it is not treated as a column. */
  scale: {
    size: number;
    /** Whether codes are in the ratings' order. */
    isOrdered: boolean;
    /** Where ratings are numbers. */
    values?: Float64Array;
  };
}
