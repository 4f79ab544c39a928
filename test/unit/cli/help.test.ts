import { expect, test } from 'vitest';
import { executeCli } from '../../../src/cli/main.ts';

test.for([
  ['metrics --task regression', ['--quantile', 'rmse', '--seed'], ['--pos-label', 'roc_auc', 'For regression']],
  ['metrics', ['--seed', 'survival', 'metrics --task NAME --help'], ['--y-true', 'rmse']],
  ['metrics --task unknown', ['survival', 'metrics --task NAME --help'], ['--y-true']],
  ['compare --task=ranking', ['--qrels', 'ndcg'], ['--columns-are', 'y_pred', 'rmse']],
  ['compare plan', ['--sd-diff', '--models', 'compare plan --task NAME --help'], ['--qrels']],
  ['cross-validate --task classification', ['--pos-label', 'logistic'], ['--quantile', 'rmse', 'degree']],
  ['ab analyze --input events', ['--exposures', 'window_days'], ['--cumulative', '--summaries', 'horizon']],
  ['ab analyze', ['--control', 'ab analyze --input NAME --help'], ['--exposures', '--cov-yx']],
])('`holdout %s --help` shows only what applies', async ([command, included, excluded]) => {
  const { stdout } = await executeCli([...command.split(' '), '--help']);
  expect(included.filter((text) => !stdout.includes(text))).toEqual([]);
  expect(excluded.filter((text) => stdout.includes(text))).toEqual([]);
});
