import { test } from 'vitest';
import delong from '../../reference/delong.json';
import textbook from '../../reference/intervals.json';
import { postOk } from '../../support/api.ts';
import { expectClose } from '../../support/expect-close.ts';

test.each([...textbook, ...delong])(
  '`ci: "standard"` matches the reference libraries: case %#',
  async ({ request, expected }) => {
    expectClose((await postOk('/v1/metrics', { ...request, ci: 'standard' })).metrics, expected, 1e-8);
  },
);
