export interface ClusteringSample {
  task: 'clustering';
  countsPairs: true;
  classes: number;
  clusters: number;
  truth?: Int32Array;
  predicted: Int32Array;
  features?: Float64Array[];
}
