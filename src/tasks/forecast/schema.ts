import * as s from '../../schema/primitives.ts';
import regression from '../regression/task.ts';

export const parameters = {
  ...regression.parameters,
  time: s.defineOption(s.column, 'The date, or the number of the period, that each row forecasts.'),
  series: s.defineOption(s.key, 'Which series each row belongs to.'),
  history: s.defineOption(
    s.table,
    'Earlier values, in the columns of `y_true`, `time` and `series`, for `mase` and `rmsse`.',
  ),
  season: s.defineOption(s.defineInteger(1), 'The periods in a season, such as 7 for days. By default 1.'),
  level: s.defineOption(s.probability, 'The nominal coverage of the interval from `y_lower` to `y_upper`.'),
};

export const modelParameters = {
  ...regression.modelParameters,
  y_lower: s.defineOption(s.column, 'The lower end of each prediction interval.'),
  y_upper: s.defineOption(s.column, 'Its upper end.'),
};
