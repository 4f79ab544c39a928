// The test client throws on a NaN, an unexpected exception or a response that violates its schema.
import { expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { post } from '../../support/api.ts';
import { ANALYZE } from './support.ts';

const random = new Random(5);
const pickRandom = (...options) => options[random.below(options.length)];
const pickOptional = (value) => pickRandom(value, undefined, undefined);
const drawSize = () => pickRandom(1, 2, 3, 40, 1e9, 9e15);
const drawMagnitude = () => pickRandom(5e-324, 1e-200, 1e-9, 0.3, 1, 7, 1e9, 1e154, 1.7e308);
const drawValue = () => pickRandom(0, 1, 1, -1) * drawMagnitude();
const drawTestOptions = () => ({
  confidence: pickOptional(pickRandom(0.5000001, 1 - 1e-16)),
  alternative: pickOptional(pickRandom('greater', 'less')),
  sequential: pickOptional(pickRandom(true, 'obrien_fleming')),
});

function drawRowsRequest() {
  const n = pickRandom(4, 12, 70);
  const drawColumn = () => {
    const pool = pickRandom([0, 1], [drawValue(), drawValue(), drawValue()], [1, 2, 5, null]);
    return Array.from({ length: n }, () => pickRandom(...pool));
  };
  const drawCodes = (levels) => Array.from({ length: n }, () => random.below(levels));
  const variant = drawCodes(pickRandom(2, 3));
  const id = drawCodes(30).map((code, row) => pickRandom(code, ...Array(9).fill(`${code}-${variant[row]}`)));
  const data = {
    variant,
    id,
    s: drawCodes(2),
    y: drawColumn(),
    d: drawColumn(),
    x: drawColumn(),
    c: variant.map(drawSize),
  };
  const unit = pickOptional('id');
  const mean = { denominator: pickOptional('d'), covariate: pickOptional('x'), winsorize: pickOptional([0.1, 0.9]) };
  const metric = {
    column: 'y',
    per: unit && pickRandom('unit', 'row'),
    ...pickRandom(mean, mean, { quantile: pickRandom(1e-9, 0.5, 0.9) }),
  };
  const metrics = [metric, { column: 'd', better: 'lower', guardrail: Math.min(0.9, drawMagnitude()) }];
  return {
    data,
    unit,
    per: 'row',
    independent_rows: true,
    metrics,
    by: pickOptional('s'),
    count: pickOptional('c'),
    missing: pickRandom('drop', 'zero'),
  };
}

function drawSummariesRequest() {
  const counts = (n) => ({ n, successes: pickRandom(0, 1, Math.floor(n / 3), n - 1, n) });
  const means = (n) => ({ n, mean: drawValue(), sd: pickRandom(0, drawMagnitude()) });
  const create = pickRandom(counts, means);
  return {
    summaries: [0, 1, 1].map((variant) => ({ variant, ...create(drawSize()) })),
    expected_split: pickOptional({ 0: 1e-9, 1: 1e300 }),
  };
}

function drawEventsRequest() {
  const drawTime = () => 1.77e9 + random.below(pickRandom(1, 9, 9) * 86_400);
  const exposures = Array.from({ length: pickRandom(6, 60) }, (_, unit) => ({
    unit: pickRandom(unit, unit, unit, 0),
    variant: unit % 3,
    time: drawTime(),
    s: random.below(2),
    x: pickRandom(null, drawValue()),
  }));
  const pool = pickRandom([0, 1], [drawValue(), drawValue()], [1, 2, 5, null]);
  const eventRows = Array.from({ length: pickRandom(9, 200) }, () => ({
    unit: random.below(7),
    time: drawTime(),
    y: pickRandom(...pool),
  }));
  const adjusted = { covariate_days: pickOptional(2), covariate: pickOptional('x') };
  const kind = pickRandom(
    { aggregate: pickRandom('any', 'count', 'mean', 'max'), ...adjusted },
    { per: 'row', ...adjusted },
    { quantile: 0.5 },
    { winsorize: 0.99 },
  );
  const metrics = [{ column: 'y', window_days: pickOptional(pickRandom(1e-9, 2, 1e9)), ...kind }];
  const design = {
    by: pickOptional('s'),
    stratify: pickOptional(pickRandom('s', 'time')),
    timeline: pickRandom('day', 'week'),
    as_of: pickOptional(drawTime() + 5e5),
  };
  return { exposures, events: eventRows, metrics, missing: pickRandom('drop', 'zero'), ...design };
}

const DRAWS = 200;

test.each([drawRowsRequest, drawSummariesRequest, drawEventsRequest])(
  'extreme values give numbers, or nulls with a reason: %#',
  async (create) => {
    let successCount = 0;
    for (let i = 0; i < DRAWS; i++) {
      const request = { ...create(), ...drawTestOptions() };
      const { status, body } = await post(ANALYZE, {
        ...request,
        planned_n: request.sequential && pickRandom(4, 1e4, 9e15),
      });
      if (status !== 200) continue;
      successCount++;
      expect(body.summary).not.toMatch(/NaN|Infinity|null|undefined/);
      for (const row of [...body.results, ...(body.segments ?? []), ...(body.fading ?? [])]) {
        const { reason, ...statistics } = row;
        expect(reason === null, JSON.stringify(row)).toBe(!Object.values(statistics).includes(null));
      }
    }
    expect(successCount).toBeGreaterThan(DRAWS / 2);
  },
);

test('extreme plans give a valid power or an error response', async () => {
  let successCount = 0;
  for (let i = 0; i < DRAWS; i++) {
    const outcome = pickRandom(
      { type: 'mean', sd: drawMagnitude() },
      { type: 'proportion', baseline: pickRandom(5e-324, 1e-9, 0.3, 1 - 1e-16) },
    );
    const known = pickRandom(
      { mde: drawValue() },
      { n_per_variant: drawSize() },
      { mde: pickRandom(0.7, -0.3), n_per_variant: drawSize() },
    );
    const design = {
      allocation: pickOptional(pickRandom([1e6, 1], [1, 1e6])),
      covariate_correlation: pickOptional(1 - 1e-16),
      n_metrics: pickOptional(9e15),
    };
    const { status, body } = await post('/v1/ab/plan', { ...outcome, ...known, ...design, ...drawTestOptions() });
    if (status !== 200) continue;
    successCount++;
    for (const { power } of body.curve) expect(power >= 0 && power <= 1, JSON.stringify(body)).toBe(true);
  }
  expect(successCount).toBeGreaterThan(DRAWS / 10);
});
