import type sql from '../../operations/data/sql.ts';
import type { ReportView, ResultOf } from './view.ts';

export const sqlView: ReportView<ResultOf<typeof sql>> = {
  code: ({ sql, parameters }) => ({ sql, parameters: JSON.stringify(parameters) }),
};
