// Written by `npm run generate`.
import classification from '../../tasks/classification/report.ts';
import forecast from '../../tasks/forecast/report.ts';
import multilabel from '../../tasks/multilabel/report.ts';
import regression from '../../tasks/regression/report.ts';
import type { TaskView } from './view.ts';

export const taskViews: Record<string, TaskView | undefined> = {
  classification,
  forecast,
  multilabel,
  regression,
};
