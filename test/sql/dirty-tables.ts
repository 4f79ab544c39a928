// Seeded requests and text tables, clean or with one kind of common corruption in random rows.
import { Random } from '../../src/math/random.ts';

const ROW_COUNT = 1500;
const DAY_MS = 86_400_000;
const START_MS = Date.UTC(2026, 2, 13);

const toIsoTime = (days) =>
  new Date(START_MS + Math.round((days * DAY_MS) / 1000) * 1000).toISOString().replace('.000', '');
const toProbability = (logit) => 1 / (1 + Math.exp(-logit));
const createRows = (createRow, length = ROW_COUNT) => Array.from({ length }, (_, row) => createRow(row));
const getVariant = (user) => (user % 2 ? 'new' : 'control');
const pickRandom = (random, items) => items[random.below(items.length)];

/** Column names by the kind of corruption that applies to them. Other columns stay clean. */
const COLUMNS = {
  number: ['y_score', 'sales', 'old', 'new', 'amount', 'revenue'],
  flag: ['y_true', 'converted', 'refunded'],
  label: ['region', 'variant', 'kind'],
  id: ['user'],
  time: ['time'],
};

const createSales = (random) => (item) => {
  const sales = Math.exp(3 + random.normal());
  const old = sales * Math.exp(0.3 * random.normal());
  return { item, sales, old, new: old * Math.exp(0.05 * random.normal()) };
};
const createDriftRows = (random, shift) =>
  createRows(() => ({
    amount: 50 + 10 * (random.normal() + shift),
    region: pickRandom(random, ['north', 'south', 'east']),
    refunded: random.below(2),
  }));

/** `repeatCode` is the error code for a table that is appended to itself, which a warehouse cannot detect. */
const REQUESTS = {
  classification: {
    path: '/v1/metrics',
    parameters: { task: 'classification', y_score: 'y_score', by: 'region' },
    repeatCode: 'group_required',
    createTables: (random) => ({
      data: createRows((item) => {
        const y_true = random.below(2);
        return {
          item,
          y_true,
          y_score: toProbability(2 * y_true - 1 + random.normal()),
          region: pickRandom(random, ['north', 'south']),
        };
      }),
    }),
  },
  regression: {
    path: '/v1/metrics',
    parameters: { task: 'regression', y_true: 'sales', y_pred: 'old', metrics: ['rmse', 'r2', 'rmsle', 'mape'] },
    repeatCode: 'group_required',
    createTables: (random) => ({ data: createRows(createSales(random)) }),
  },
  comparison: {
    path: '/v1/compare',
    parameters: { task: 'regression', y_true: 'sales', models: ['old', 'new'], metrics: ['rmse', 'mae'] },
    repeatCode: 'group_required',
    createTables: (random) => ({ data: createRows(createSales(random)) }),
  },
  drift: {
    path: '/v1/checks/drift',
    parameters: { columns: ['amount', 'region', 'refunded'] },
    createTables: (random) => ({ reference: createDriftRows(random, 0), current: createDriftRows(random, 0.6) }),
  },
  'A/B rows': {
    path: '/v1/ab/analyze',
    parameters: { metrics: ['revenue', 'converted'], by: 'region' },
    repeatCode: 'unit_required',
    createTables: (random) => ({
      data: createRows((user) => ({
        login: user,
        variant: getVariant(user),
        revenue: Math.exp(3 + 0.2 * (user % 2) + random.normal()),
        converted: Number(random.uniform() < 0.3),
        region: pickRandom(random, ['north', 'south']),
      })),
    }),
  },
  'A/B events': {
    path: '/v1/ab/analyze',
    parameters: {
      unit: 'user',
      metrics: [
        { name: 'revenue', column: 'amount', where: { kind: 'order' }, window_days: 3 },
        { name: 'refunds', aggregate: 'count', where: { refunded: true }, window_days: 3, better: 'lower' },
      ],
    },
    createTables: (random) => ({
      exposures: createRows(
        (user) => ({ user, variant: getVariant(user), time: toIsoTime(3 * random.uniform()) }),
        500,
      ),
      events: createRows(() => ({
        user: random.below(500),
        time: toIsoTime(3 + 4 * random.uniform()),
        kind: pickRandom(random, ['order', 'view']),
        amount: Math.exp(2 + random.normal()),
        refunded: random.below(2),
      })),
    }),
  },
};

const capitalizeText = (text) => text[0].toUpperCase() + text.slice(1);
const MISSING_MARKS = ['', 'NA', 'NaN', 'null', '#N/A'];

/**
 * `share` is the fraction of values rewritten in the columns of `kinds`; 0 means a single value. SQL must handle the
 * cases with `isCommon` itself, and may leave the rest to the row reader.
 */
const CORRUPTIONS = [
  { name: 'no dirt', kinds: [], isCommon: true },
  {
    name: 'spaces',
    kinds: Object.keys(COLUMNS),
    share: 0.05,
    rewrite: (text, random) => pickRandom(random, [` ${text}`, `${text} `]),
    isCommon: true,
  },
  {
    name: 'True and False',
    kinds: ['flag'],
    share: 1,
    rewrite: (text) => (text === '1' ? 'True' : 'False'),
    isCommon: true,
  },
  { name: 'integers as floats', kinds: ['flag', 'id'], share: 0.3, rewrite: (text) => `${text}.0`, isCommon: true },
  {
    name: 'one missing number',
    kinds: ['number'],
    share: 0,
    rewrite: (_, random) => pickRandom(random, MISSING_MARKS),
    isCommon: true,
  },
  {
    name: 'missing numbers, dropped',
    kinds: ['number'],
    share: 0.05,
    rewrite: (_, random) => pickRandom(random, MISSING_MARKS),
    missing: 'drop',
    isCommon: true,
  },
  {
    name: 'empty labels, dropped',
    kinds: ['label', 'flag', 'id', 'time'],
    share: 0.02,
    rewrite: () => '',
    missing: 'drop',
    isCommon: true,
  },
  { name: 'one capital letter', kinds: ['label'], share: 0, rewrite: capitalizeText, isCommon: true },
  {
    name: 'epoch seconds',
    kinds: ['time'],
    share: 1,
    rewrite: (text) => String(Date.parse(text) / 1000),
    isCommon: true,
  },
  { name: 'time zones', kinds: ['time'], share: 0.5, rewrite: (text) => text.replace('Z', '-01:00'), isCommon: true },
  {
    name: 'NA among labels and ids',
    kinds: ['label', 'flag', 'id'],
    share: 0.02,
    rewrite: () => 'NA',
    missing: 'drop',
  },
  { name: 'day-first dates', kinds: ['time'], share: 1, rewrite: (text) => `${text.slice(8, 10)}/03/26` },
  { name: 'one word', kinds: ['number'], share: 0, rewrite: () => 'unknown' },
  { name: 'one decimal comma', kinds: ['number'], share: 0, rewrite: (text) => text.replace('.', ',') },
  { name: 'percentages', kinds: ['number'], share: 0.05, rewrite: (text) => `${(100 * text).toFixed(2)}%` },
];

const formatRow = (row) =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [
      name,
      Number.isFinite(value) && value % 1 ? value.toPrecision(7) : String(value),
    ]),
  );

/** Returns whether any table has a column that the corruption applies to. */
function applyCorruption(tables, { kinds, share = 0, rewrite = String }, random) {
  const names = kinds.flatMap((kind) => COLUMNS[kind]);
  let isApplicable = kinds.length === 0;
  for (const rows of Object.values(tables)) {
    for (const name of names.filter((item) => item in rows[0])) {
      const dirtyRows = share > 0 ? rows.filter(() => random.uniform() < share) : [pickRandom(random, rows)];
      for (const row of dirtyRows) row[name] = rewrite(row[name], random);
      isApplicable = true;
    }
  }
  return isApplicable;
}

function addTotalRow(rows, random) {
  const total = { ...rows[0] };
  for (const name of COLUMNS.number.filter((item) => item in total))
    total[name] = rows.reduce((sum, row) => sum + Number(row[name]), 0).toFixed(2);
  rows.splice(random.below(rows.length + 1), 0, { ...total, ...('item' in total && { item: 'All' }) });
}

/** Each case has `name`, `path`, `parameters`, `tables` of records, `isCommon`, and `code` if an error is expected. */
export function createCases(seed) {
  const random = new Random(seed);
  return Object.entries(REQUESTS).flatMap(([requestName, { path, parameters, createTables, repeatCode }]) => {
    function createCase(name, changes = {}) {
      const tables = Object.entries(createTables(random)).map(([table, rows]) => [table, rows.map(formatRow)]);
      // A warehouse request must declare what the row reader and the command line check.
      const declaration = repeatCode ? { independent_rows: true } : {};
      return {
        name: `${requestName}, ${name}`,
        path,
        parameters,
        declaration,
        tables: Object.fromEntries(tables),
        isCommon: true,
        code: undefined,
        ...changes,
      };
    }
    const cases = CORRUPTIONS.flatMap((corruption) => {
      const { name, missing, isCommon = false } = corruption;
      const dirtyCase = createCase(name, { isCommon, parameters: { ...parameters, ...(missing && { missing }) } });
      return applyCorruption(dirtyCase.tables, corruption, random) ? [dirtyCase] : [];
    });
    const repeated = createCase('appended to itself', { declaration: {}, code: repeatCode });
    for (const rows of Object.values<object[]>(repeated.tables)) rows.push(...rows);
    const totalled = createCase('a row of totals', { isCommon: requestName !== 'A/B events' });
    addTotalRow(Object.values(totalled.tables).at(-1), random);
    return [...cases, repeated, totalled];
  });
}
