// Requests concurrent with slow and broken ones. `npm run stress -- neighbours` runs similar cases over real sockets.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { limits } from '../../../../src/core/resources/limits.ts';
import { operations } from '../../../../src/operations/index.ts';
import {
  createReservation,
  growReservation,
  sumReservedBytes,
  updateReservation,
} from '../../../../src/server/admission/memory-reservations.ts';
import { createResponseBody } from '../../../../src/server/admission/response-body.ts';
import { createApp } from '../../../../src/server/app.ts';
import { createPostInit } from '../../../support/api.ts';

const MB = 1_000_000;
const app = createApp(operations, () => {});
const METRICS = '/v1/metrics?task=regression&metrics=mae&ci=none';
const postAsTeam = (path, body, headers, team = 'red') =>
  app.request(path, createPostInit(body, { authorization: `Bearer ${team}`, ...headers }), {
    API_KEYS: 'red:red,blue:blue',
  });
const createCsv = (bytes) => `y_true,y_pred,note\n${`1,2,${'x'.repeat(995)}\n`.repeat(bytes / 1000)}`;
const uploadCsv = (bytes, team) => postAsTeam(METRICS, createCsv(bytes), { 'content-type': 'text/csv' }, team);

beforeEach(() => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }));
afterEach(() => {
  vi.useRealTimers();
  expect(
    sumReservedBytes(() => true),
    'all reserved memory is released',
  ).toBe(0);
});

async function advanceTime(seconds, response) {
  await new Promise(setImmediate);
  await vi.advanceTimersByTimeAsync(seconds * 1000 + 100);
  return response;
}

/** Declares a Content-Length of 39 MB in a buffered format, and sends only `bytes` of it. */
async function startPartialUpload(bytes) {
  let controller: ReadableStreamDefaultController;
  const start = (streamController) => {
    controller = streamController;
    for (let sentBytes = 0; sentBytes < bytes; sentBytes += MB) controller.enqueue(new Uint8Array(MB));
  };
  const headers = { 'content-type': 'application/x-parquet', 'content-length': `${39 * MB}` };
  const response = postAsTeam(METRICS, new ReadableStream({ start }), headers);
  await advanceTime(0);
  return { answer: response, abort: () => controller.error(new Error('gone')) };
}

test('an upload reserves memory for the bytes received, not for its Content-Length', async () => {
  const slow = await startPartialUpload(7 * MB);
  expect((await uploadCsv(10 * MB)).status).toBe(200);
  slow.abort();
  expect((await slow.answer).status).toBe(400);
});

test('a large request waits, then gets 503, while small ones succeed; a stalled upload releases its memory', async () => {
  const stalled = await startPartialUpload(30 * MB);
  const waiting = uploadCsv(7 * MB);
  expect((await uploadCsv(200_000)).status).toBe(200);
  expect((await advanceTime(limits.waitSeconds.max, waiting)).status).toBe(503);
  expect((await advanceTime(limits.stallSeconds.max, stalled.answer)).status).toBe(408);
  expect((await uploadCsv(7 * MB)).status).toBe(200);
});

test('a waiting request sets one timer, and resumes as soon as memory is available', async () => {
  const [first, second] = [createReservation('red'), createReservation('red')];
  await growReservation(first, 90 * MB, 90 * MB);
  // Vitest restores spies again after each file, which would reinstall the fake timer for the next one.
  const timers = vi.fn(setTimeout);
  vi.stubGlobal('setTimeout', timers);
  const waiting = growReservation(second, 90 * MB, 90 * MB);
  await advanceTime(3);
  updateReservation(first, 0);
  await waiting;
  expect(timers).toHaveBeenCalledTimes(1);
  vi.unstubAllGlobals();
  updateReservation(second, 0);
});

test('concurrent uploads neither exceed the memory budget nor deadlock', async () => {
  let peakBytes = 0;
  async function simulateUpload() {
    const reservation = createReservation('red');
    for (let reservedMegabytes = 4; reservedMegabytes <= 96; reservedMegabytes += 4) {
      await growReservation(reservation, reservedMegabytes * MB, 96 * MB);
      peakBytes = Math.max(
        peakBytes,
        sumReservedBytes(() => true),
      );
    }
    updateReservation(reservation, 0);
  }
  await Promise.all(Array.from({ length: 12 }, simulateUpload));
  expect(peakBytes).toBeGreaterThanOrEqual(96 * MB);
  expect(peakBytes).toBeLessThanOrEqual(120 * MB);
});

test("a team's new requests do not overtake another team's waiting request", async () => {
  const [first, second, blue] = ['red', 'red', 'blue'].map(createReservation);
  const order = [];
  const reserveBytes = (reservation, bytes) =>
    growReservation(reservation, bytes, bytes).then(() => order.push(reservation.team));
  await growReservation(first, 30 * MB, 30 * MB);
  const both = Promise.all([
    reserveBytes(blue, 96 * MB).then(() => updateReservation(blue, 0)),
    reserveBytes(second, 30 * MB),
  ]);
  await advanceTime(1);
  updateReservation(first, 0);
  await both;
  expect(order).toEqual(['blue', 'red']);
  updateReservation(second, 0);
});

test('the reservation of a request that the runtime dropped expires', async () => {
  await growReservation(createReservation('red'), 96 * MB, 96 * MB);
  await advanceTime(limits.stallSeconds.max + 2);
  expect((await uploadCsv(7 * MB)).status).toBe(200);
});

test('a slow upload that never stalls still times out', async () => {
  const pull = (controller) =>
    new Promise((resolve) => setTimeout(resolve, 9000)).then(() => controller.enqueue(Uint8Array.of(0x20)));
  const response = postAsTeam(METRICS, new ReadableStream({ pull }), { 'content-type': 'application/json' });
  expect((await advanceTime(limits.uploadSeconds.max, response)).status).toBe(408);
});

test('unread responses block only large responses of the same team', async () => {
  const postSplits = (n, team) => postAsTeam('/v1/splits', { n, n_splits: 10 }, {}, team);
  const unread = [await postSplits(190_000), await postSplits(190_000)];
  const [large, small] = await advanceTime(limits.waitSeconds.max, [postSplits(20_000), postSplits(100)]);
  expect([(await large).status, (await small).status]).toEqual([503, 200]);
  expect((await (await postSplits(20_000, 'blue')).json()).splits).toHaveLength(10);
  await advanceTime(limits.stallSeconds.max);
  expect((await (await postSplits(20_000)).json()).splits).toHaveLength(10);
  for (const response of unread) await expect(response.text()).rejects.toThrow('too slowly');
});

test('a response is chunked at character boundaries', async () => {
  const text = `a${'😀'.repeat(200_000)}`;
  expect((await new Response(createResponseBody('red', [text])).text()) === text).toBe(true);
});
