import * as s from '../../schema/primitives.ts';
import * as classification from '../classification/schema.ts';

export const parameters = {
  y_true: s.defineOption(s.columns, 'True labels: a list for each row, a 0/1 matrix, or a column for each label.'),
  classes: classification.parameters.classes,
};

export const modelParameters = {
  y_pred: s.defineOption(s.columns, 'Predicted labels, in any of those forms.'),
  y_score: s.defineOption(s.columns, 'A score for each label.'),
  threshold: classification.modelParameters.threshold,
};
