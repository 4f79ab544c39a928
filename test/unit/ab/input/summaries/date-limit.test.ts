import { expect, test } from 'vitest';
import { limits } from '../../../../../src/core/resources/limits.ts';
import { post } from '../../../../support/api.ts';

test('summaries with too many distinct times are rejected, and are accepted without `time`', async () => {
  const lines = Array.from(
    { length: limits.summaryDates.max + 1 },
    (_, index) => `${'AB'[index % 2]},5,${index % 7},1,${index}`,
  );
  const send = (rest) =>
    post(`/v1/ab/analyze?input=summaries&merge=true${rest}`, `variant,n,mean,sd,at\n${lines.join('\n')}`, {
      'content-type': 'text/csv',
    });
  expect((await send('&time=at')).body.code).toBe('too_many_slices');
  expect((await send('')).status).toBe(200);
});
