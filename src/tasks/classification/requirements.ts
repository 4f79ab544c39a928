import { describeMissingInput, type Requirement } from '../task.ts';
import type { ClassificationSample } from './sample.ts';

export const classificationRequirements: Record<string, Requirement<ClassificationSample>> = {
  // Listed first: without a positive class there is no score either, and this is the root cause.
  positive: {
    wording: 'two classes',
    unmet({ positive, classes }) {
      if (positive !== undefined) return undefined;
      if (classes <= 2)
        return ['pos_label_required', 'needs to know which class is the positive one. Give `pos_label`.'];
      const hint = 'Use a metric of several, such as `f1_macro`, `roc_auc_ovr` or `log_loss`.';
      return ['binary_metric', `is for two classes, and there are ${classes}. ${hint}`];
    },
  },
  labels: {
    unmet({ predicted, score }) {
      if (predicted) return undefined;
      if (!score) return describeMissingInput('`y_pred`, or `y_score` with `pos_label`');
      const hint = 'The scores are not all from 0 to 1, so give `threshold` or `y_pred`.';
      return ['threshold_required', `needs predicted labels. ${hint}`];
    },
  },
  order: {
    wording: 'ordered classes',
    unmet: ({ unordered }) =>
      unordered ? ['classes_required', 'needs the order of the classes. List them in `classes`.'] : undefined,
  },
  score: { wording: 'a score', unmet: ({ score }) => (score ? undefined : describeMissingInput('`y_score`')) },
  class_scores: {
    wording: 'a score for each class',
    unmet: ({ scores }) => (scores ? undefined : describeMissingInput('a `y_score` with one column for each class')),
  },
  probabilities: {
    wording: 'probabilities',
    unmet({ score, scores, probabilities, classes, positive }) {
      if (!score && !scores)
        return describeMissingInput(
          classes === 2 && positive === undefined ? '`y_score` and `pos_label`' : '`y_score`',
        );
      if (probabilities) return undefined;
      const rule = 'scores from 0 to 1 that, with a column for each class, add up to 1 in each row';
      return ['not_probabilities', `needs probabilities: ${rule}.`];
    },
  },
};

export const SCORE_REQUIREMENTS = ['score', 'class_scores', 'probabilities'];
