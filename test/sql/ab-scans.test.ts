// Trino scans a table again for each reference to a step, so its plan shows what a query costs at worst.
import { describe, expect, test } from 'vitest';
import { postOk } from '../support/api.ts';
import { ENGINES, useEngine } from './warehouse.ts';

const METRICS = ['a', 'b', 'c', 'd', 'e'];
const types = {
  user: 'whole',
  variant: 'whole',
  country: 'whole',
  ...Object.fromEntries(METRICS.map((name) => [name, 'number'])),
};
const columns = Object.fromEntries(Object.keys(types).map((name) => [name, [0, 1]]));

describe.runIf(ENGINES.includes('trino'))('on trino', () => {
  const runQuery = useEngine('trino', { users: { types, columns } });

  test.each([
    [{}, { independent_rows: true }, 1],
    [{ winsorize: 0.99 }, { unit: 'user', per: 'unit', by: 'country' }, 2],
    [{ quantile: 0.5 }, { independent_rows: true }, 2],
  ])('five metrics with %j and %j need %i scans', async (options, design, scanCount) => {
    const parameters = { ...design, metrics: METRICS.map((column) => ({ column, ...options })) };
    const { sql } = await postOk('/v1/sql', { path: '/v1/ab/analyze', dialect: 'trino', table: 'users', parameters });
    expect((await runQuery(`EXPLAIN (TYPE LOGICAL) ${sql}`)).match(/table = memory/g)).toHaveLength(scanCount);
  });
});
