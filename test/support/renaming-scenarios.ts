// Requests in which every column, metric, variant and model has a name from `getName`.
import { Random } from '../../src/math/random.ts';
import type { GetName } from './renaming.ts';

export interface Scenario {
  path: string;
  /** The initial request. */
  request: Record<string, unknown>;
  /** The true value of each parameter that may be requested. */
  answers: Record<string, unknown>;
  /**
   * An unread category column. Setting `by` to it resolves an error about it, and adds segments without changing the
   * overall result.
   */
  category?: string;
}

const ROW_COUNT = 240;
const random = new Random(23);
const createColumn = <Value>(getValue: (row: number) => Value) =>
  Array.from({ length: ROW_COUNT }, (_, i) => getValue(i));
const roundValue = (value: number) => Number(value.toFixed(3));
const drawNormals = () => createColumn(() => roundValue(random.normal()));
const formatDate = (day: number) => new Date(Date.UTC(2026, 2, 1 + day)).toISOString().slice(0, 10);

const ids = createColumn((i) => 1000 + i);
const arms = createColumn((i) => i % 2);
const regions = createColumn(() => ['north', 'south', 'east'][random.below(3)]);
const [signal, noise, otherNoise] = [drawNormals(), drawNormals(), drawNormals()];
const gain = createColumn((i) => roundValue(10 + signal[i] + arms[i]));
const harm = createColumn((i) => roundValue(5 + noise[i] + arms[i]));
const flags = createColumn((i) => Number(signal[i] + noise[i] > 0));
const probabilities = createColumn((i) => roundValue(1 / (1 + Math.exp(-2 * signal[i]))));
const weakProbabilities = createColumn((i) => roundValue(1 / (1 + Math.exp(-signal[i] - 2 * otherNoise[i]))));
const durations = createColumn((i) => Math.ceil(20 * Math.exp(arms[i] + signal[i])));
const censoring = createColumn((i) => Number(otherNoise[i] > 0.5));

const ANALYZE = '/v1/ab/analyze';
const GOOD_NAMES = ['revenue', 'Orders'];

const renameColumns = (getName: GetName, columns: Record<string, unknown[]>) =>
  Object.fromEntries(Object.entries(columns).map(([key, values]) => [getName(key), values]));

function createVariantNames(getName: GetName) {
  const variants = [getName('arm_0', ['Control', 'OLD']), getName('arm_1')];
  return { variants, control: variants[0] };
}

function createRowsScenario(getName: GetName, columns: Record<string, unknown[]>, request: object, answers: object) {
  const { variants, control } = createVariantNames(getName);
  const data = renameColumns(getName, { arm: arms.map((arm) => variants[arm]), area: regions, ...columns });
  return {
    path: ANALYZE,
    request: { data, variant: getName('arm'), ...request },
    answers: { control, independent_rows: true, ...answers },
    category: getName('area'),
  };
}

/** `parameters` maps each parameter to the key of its column. An id and a category are sent but not read. */
function createMetricsScenario(
  getName: GetName,
  task: string,
  parameters: Record<string, unknown[]>,
  answers: object = {},
): Scenario {
  const columns = Object.fromEntries(Object.entries(parameters).map(([key, values]) => [`column_${key}`, values]));
  const named = Object.keys(parameters).map((key) => [key, getName(`column_${key}`)]);
  const data = renameColumns(getName, { ...columns, serial: ids, area: regions });
  return { path: '/v1/metrics', request: { task, data, ...Object.fromEntries(named) }, answers: { ...answers } };
}

export const scenarios: Record<string, (getName: GetName) => Scenario> = {
  'A/B rows': (getName) => {
    const metrics = [getName('gain', GOOD_NAMES), getName('harm')];
    const better = { [metrics[0]]: 'higher', [metrics[1]]: 'lower' };
    return createRowsScenario(getName, { serial: ids, gain, harm }, { metrics, by: getName('area') }, { better });
  },
  'A/B rows with a ratio and a covariate': (getName) => {
    const metric = { name: getName('ratio'), column: getName('gain', GOOD_NAMES), denominator: getName('harm') };
    const metrics = [{ ...metric, covariate: getName('before') }];
    return createRowsScenario(getName, { gain, harm, before: otherNoise }, { metrics }, { better: 'lower' });
  },
  'A/B rows with repeated units': (getName) => {
    const person = createColumn((i) => `u${i % 60}`);
    const answers = { unit: getName('person'), per: 'row', better: 'lower', independent_rows: undefined };
    return createRowsScenario(getName, { person, harm }, { metrics: [getName('harm')] }, answers);
  },
  'A/B retention': (getName) => {
    const metrics = [{ duration: getName('span'), event: getName('flag'), horizon: 20 }];
    const answers = { 'metrics[0].event_value': 0 };
    return createRowsScenario(getName, { span: durations, flag: censoring }, { metrics }, answers);
  },
  'A/B summaries': (getName) => {
    const { variants, control } = createVariantNames(getName);
    const [good, bad] = [getName('gain', GOOD_NAMES), getName('harm')];
    const data = renameColumns(getName, {
      arm: [...variants, ...variants],
      measure: [good, good, bad, bad],
      size: [9000, 9100, 9000, 9100],
      hits: [900, 1100, 300, 420],
    });
    const columns = {
      variant: getName('arm'),
      metric: getName('measure'),
      n: getName('size'),
      successes: getName('hits'),
    };
    return {
      path: ANALYZE,
      request: { input: 'summaries', data, ...columns },
      answers: { control, primary: good, better: { [good]: 'higher', [bad]: 'lower' } },
    };
  },
  'A/B events': (getName) => {
    const { variants, control } = createVariantNames(getName);
    const exposures = {
      person: ids,
      arm: arms.map((arm) => variants[arm]),
      moment: ids.map((id) => formatDate(id % 5)),
    };
    const events = { person: ids, moment: ids.map((id) => formatDate(6 + (id % 7))), category: regions, harm };
    const metric = {
      name: getName('measure'),
      where: { [getName('category')]: ['north', 'east'] },
      column: getName('harm'),
    };
    return {
      path: ANALYZE,
      request: {
        exposures: renameColumns(getName, exposures),
        events: renameColumns(getName, events),
        variant: getName('arm'),
        metrics: [metric],
      },
      answers: { control, unit: getName('person'), time: getName('moment'), better: 'lower' },
    };
  },
  classification: (getName) =>
    createMetricsScenario(getName, 'classification', { y_true: flags, y_score: probabilities }),
  regression: (getName) => createMetricsScenario(getName, 'regression', { y_true: gain, y_pred: harm }),
  clustering: (getName) => createMetricsScenario(getName, 'clustering', { y_true: flags, y_pred: arms }),
  scores: (getName) => createMetricsScenario(getName, 'scores', { score: harm }, { better: 'lower' }),
  ranking: (getName) =>
    createMetricsScenario(getName, 'ranking', { y_true: flags, y_score: signal, query: createColumn((i) => i % 20) }),
  survival: (getName) =>
    createMetricsScenario(
      getName,
      'survival',
      { duration: durations, event: censoring, y_score: signal },
      { event_value: 0, score_order: 'ascending' },
    ),
  forecast: (getName) =>
    createMetricsScenario(getName, 'forecast', {
      y_true: gain,
      y_pred: createColumn((i) => roundValue(gain[i] + noise[i])),
      series: createColumn((i) => `shop ${i % 4}`),
      time: createColumn((i) => formatDate(i >> 2)),
    }),
  multilabel: (getName) =>
    createMetricsScenario(getName, 'multilabel', {
      y_true: createColumn((i) => [regions[i], flags[i] ? 'urgent' : 'routine']),
      y_pred: createColumn((i) => [regions[i], signal[i] > 0 ? 'urgent' : 'routine']),
    }),
  agreement: (getName) => {
    const raters = {
      rater_0: flags,
      rater_1: signal.map((x) => Number(x > 0)),
      rater_2: noise.map((x) => Number(x > 0)),
    };
    const request = {
      task: 'agreement',
      data: renameColumns(getName, raters),
      raters: Object.keys(raters).map((key) => getName(key)),
    };
    return { path: '/v1/metrics', request, answers: {} };
  },
  'a gated comparison of classifiers': (getName) => {
    const models = [getName('first', ['Baseline']), getName('second')];
    const data = renameColumns(getName, {
      truth: flags,
      first: probabilities,
      second: weakProbabilities,
      area: regions,
    });
    const request = { task: 'classification', data, y_true: getName('truth'), models, columns_are: 'y_score' };
    return {
      path: '/v1/compare',
      request: { ...request, gates: [{ metric: 'roc_auc', min: 0 }] },
      answers: { baseline: models[0] },
    };
  },
  'a comparison of scores in a long table': (getName) => {
    const models = [getName('first'), getName('second')];
    const data = renameColumns(getName, {
      system: arms.map((arm) => models[arm]),
      item: createColumn((i) => i >> 1),
      harm,
    });
    const request = { task: 'scores', data, model: getName('system'), id: getName('item'), score: getName('harm') };
    return { path: '/v1/compare', request, answers: { better: 'lower' } };
  },
  'a gated comparison between sets': (getName) => {
    const { variants, control } = createVariantNames(getName);
    const data = renameColumns(getName, { arm: arms.map((arm) => variants[arm]), gain });
    const request = { task: 'scores', data, between: getName('arm'), score: getName('gain') };
    return {
      path: '/v1/compare',
      request: { ...request, gates: [{ metric: 'mean', min: 0 }] },
      answers: { baseline: control, better: 'higher' },
    };
  },
  'a comparison of columns of scores': (getName) => ({
    path: '/v1/compare/scores',
    request: {
      test: 'wilcoxon',
      data: renameColumns(getName, { gain, harm }),
      models: [getName('gain'), getName('harm')],
    },
    answers: { better: 'lower' },
  }),
  drift: (getName) => {
    const reference = { serial: ids, shifted: gain, stable: signal, area: regions, quantity: durations };
    const current = { ...reference, serial: ids.map((id) => id + ROW_COUNT), shifted: harm, stable: otherNoise };
    const request = { reference: renameColumns(getName, reference), current: renameColumns(getName, current) };
    return { path: '/v1/checks/drift', request, answers: {} };
  },
};
