import type { Job } from '../form/form-builder.ts';
import { abEvents, abPlan, abTest, abTotals } from './ab.ts';
import { compare, evalLog, evaluate, retrieval } from './models.ts';
import { crossValidate, drift } from './tables.ts';

export const jobs: Record<string, Job> = {
  Evaluate: evaluate,
  Compare: compare,
  'Cross-validate': crossValidate,
  'Eval log': evalLog,
  Retrieval: retrieval,
  Drift: drift,
  'A/B test': abTest,
  'A/B from events': abEvents,
  'A/B from totals': abTotals,
  'Size a test': abPlan,
};

export interface Example {
  name: string;
  files: string[];
  job: string;
  answers: Record<string, unknown>;
}

export const examples: Example[] = [
  { name: 'Tumour scores', files: ['breast-cancer.csv'], job: 'Evaluate', answers: { fold: 'fold' } },
  { name: 'Two models', files: ['breast-cancer.csv'], job: 'Compare', answers: { baseline: 'y_score_bayes' } },
  { name: 'Wines', files: ['wine.csv'], job: 'Cross-validate', answers: { y_true: 'cultivar' } },
  { name: 'Two prompts', files: ['old.jsonl', 'new.jsonl'], job: 'Eval log', answers: {} },
  { name: 'Checkout test', files: ['checkout.csv'], job: 'A/B test', answers: { measured: ['converted', 'revenue'] } },
];
