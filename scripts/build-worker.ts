import { bundleWorker } from './lib/bundle.ts';

await bundleWorker();
