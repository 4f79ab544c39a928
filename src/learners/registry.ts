import { baselineLearner } from './baseline.ts';
import { linearLearner } from './linear/linear.ts';
import { logisticLearner } from './logistic/logistic.ts';
import { naiveBayesLearner } from './naive-bayes.ts';
import { knnLearner } from './neighbors/knn.ts';
import { treeLearner } from './tree.ts';

export const learners = {
  baseline: baselineLearner,
  linear: linearLearner,
  logistic: logisticLearner,
  naive_bayes: naiveBayesLearner,
  knn: knnLearner,
  tree: treeLearner,
};

export type LearnerType = keyof typeof learners;

export const learnerTypes = Object.keys(learners) as LearnerType[];

/** The learners as `/v1/catalog` lists them. */
export const learnerCatalog = learnerTypes.map((type) => {
  const { description, tasks, parameters } = learners[type];
  return {
    type,
    description,
    tasks,
    parameters: Object.entries(parameters).map(([name, parameter]) => ({ name, ...parameter })),
  };
});
