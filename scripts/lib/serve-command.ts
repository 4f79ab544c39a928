// The command line of `npm start` and of `npx holdout`.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Keyring } from '../../src/server/auth/keyring.ts';
import { serveBundle } from './server.ts';

interface Command {
  name: string;
  /** The default for DATA_DIR. */
  dataDir: string;
  /** Resolves with the directory of the built Worker. */
  bundle(): Promise<string>;
}

const formatUsage = ({ name, dataDir }: Command) => `Usage: ${name} [--port N] [--help]

Serves Holdout's API and pages on 127.0.0.1.

Variables:
  PORT       the port, 8787 by default; 0 picks a free one, and --port overrides it
  DATA_DIR   the directory of saved experiments, ${dataDir} by default
  API_KEYS   team:key,team:key; with none, this machine needs no key`;

function formatStartupMessage(url: string, requiresKey: boolean): string {
  const body = '{"task": "classification", "y_true": [0, 0, 1, 1, 1], "y_score": [0.1, 0.6, 0.4, 0.8, 0.9]}';
  return `Holdout is listening on ${url}

Open that address for the playground, or paste this:

  curl ${url}/v1/metrics${requiresKey ? ' -H "Authorization: Bearer $HOLDOUT_KEY"' : ''} -d '${body}'
`;
}

async function startServer(command: Command): Promise<void> {
  const { values } = parseArgs({ options: { port: { type: 'string' }, help: { type: 'boolean', short: 'h' } } });
  if (values.help) return console.log(formatUsage(command));
  const { PORT, DATA_DIR, API_KEYS } = process.env;
  const portText = values.port ?? (PORT || '8787');
  const port = Number(portText);
  if (!/^\d+$/.test(portText) || port > 65535) throw new Error(`The port must be from 0 to 65535, not "${portText}".`);

  const options = { port, dataDir: resolve(DATA_DIR || command.dataDir), apiKeys: API_KEYS, onLog: console.log };
  const { url } = await serveBundle(await command.bundle(), options).catch((error: Error) => {
    if (!/address already in use|10048/i.test(error.message)) throw error;
    throw new Error(`Port ${port} is in use. Choose another with --port or PORT.`);
  });
  console.log(formatStartupMessage(url, Boolean(API_KEYS)));
  const keyError = API_KEYS && new Keyring(API_KEYS).configError;
  if (keyError) console.error(keyError);
}

export const serveCommand = (command: Command) =>
  startServer(command).catch((error: Error) => {
    console.error(error.message);
    process.exit(1);
  });
