// Every operation's example, and one large report, through each interface.
import { writeFileSync } from 'node:fs';
import { getCommandWords } from '../../src/cli/command.ts';
import { operations } from '../../src/operations/index.ts';
import { type Case, formatCsv, type Peer } from '../lib/case.ts';
import { buildCommand, getTempPath } from '../lib/command.ts';
import { drawBinaryScores } from '../lib/predictions.ts';

const examples = operations.flatMap((operation): Case[] => {
  const { path, example } = operation;
  const method = getCommandWords(operation).join('_').replaceAll('-', '_');
  function prepareCommand() {
    buildCommand();
    writeFileSync(getTempPath('request.json'), JSON.stringify(example));
    return { path, command: [...getCommandWords(operation), '--request', getTempPath('request.json')] };
  }
  const python = { setup: 'import json\nexample = json.loads(body)', run: `client.${method}(**example).json` };
  return [{ body: example }, { parameters: example, inProcess: true }, { body: example, python }, prepareCommand].map(
    (variant) => ({
      name: `${path}, its example`,
      prepare: typeof variant === 'function' ? variant : () => ({ path, ...variant }),
    }),
  );
});

const ROWS = 1_000_000;
const path = '/v1/metrics';
const request = { task: 'classification', metrics: ['roc_auc', 'average_precision', 'f1', 'log_loss'] };
const createScikitPeer = (read?: string): Peer => ({
  name: read ? 'pandas, scikit-learn' : 'scikit-learn',
  setup: 'import pandas as pd\nfrom sklearn import metrics as m',
  run: `${read ? `d = pd.read_csv(${read})\ny_true, y_score = d.y_true, d.y_score` : ''}
m.average_precision_score(y_true, y_score), m.f1_score(y_true, y_score >= 0.5), m.log_loss(y_true, y_score)
m.roc_auc_score(y_true, y_score)`,
});

const createLargeCase = (
  prepare: (columns: ReturnType<typeof drawBinaryScores>) => ReturnType<Case['prepare']>,
  peer: Peer,
): Case => ({
  name: 'four metrics with intervals, 1,000,000 rows',
  prepare: ({ random }) => prepare(drawBinaryScores(random, ROWS)),
  peer,
  agree: ({ metrics }: { metrics: { roc_auc: { value: number } } }, expected: number) => [
    [metrics.roc_auc.value, expected],
  ],
  target: { ratio: 2, peakMb: 1000 },
});

export default [
  ...examples,
  createLargeCase((columns) => ({ path, parameters: { ...request, ...columns }, columns }), createScikitPeer()),
  createLargeCase(
    (columns) => ({ path: `${path}?task=classification&metrics=${request.metrics}`, body: formatCsv(columns) }),
    createScikitPeer('body_path'),
  ),
  createLargeCase(
    (columns) => ({
      path,
      columns,
      python: { run: `client.metrics(y_true=y_true, y_score=y_score, **${JSON.stringify(request)}).json` },
    }),
    createScikitPeer(),
  ),
  createLargeCase((columns) => {
    buildCommand();
    const body = formatCsv(columns);
    writeFileSync(getTempPath('rows.csv'), body);
    return {
      path,
      body,
      command: ['metrics', getTempPath('rows.csv'), '--task', request.task, '--metrics', String(request.metrics)],
    };
  }, createScikitPeer('body_path')),
];
