// Written by `npm run generate`.
import agreement from './agreement/task.ts';
import classification from './classification/task.ts';
import clustering from './clustering/task.ts';
import forecast from './forecast/task.ts';
import multilabel from './multilabel/task.ts';
import ranking from './ranking/task.ts';
import regression from './regression/task.ts';
import scores from './scores/task.ts';
import survival from './survival/task.ts';

// biome-ignore format: one line for each, so that additions merge
export const records = [
  agreement,
  classification,
  clustering,
  forecast,
  multilabel,
  ranking,
  regression,
  scores,
  survival,
] as const;
