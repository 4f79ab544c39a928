import { operations } from './operations/index.ts';
import { createApp } from './server/app.ts';

/** Holdout's API and pages, to serve as a Worker or to mount in another with `route`. */
export default createApp(operations);
