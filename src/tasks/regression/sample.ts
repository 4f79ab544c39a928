export interface RegressionSample {
  task: 'regression';
  truth: Float64Array;
  predicted: Float64Array;
}
