import { bundleWorker } from './lib/bundle.ts';
import { serveCommand } from './lib/serve-command.ts';

await serveCommand({ name: 'npm start --', dataDir: '.data', bundle: bundleWorker });
