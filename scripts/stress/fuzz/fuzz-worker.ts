// Runs the fuzzer against the built Worker.
import { operations } from '../../../src/operations/index.ts';
import { getResponseEntries } from '../../../src/server/openapi/envelope.ts';
import { problemSchema } from '../../../src/server/responses/problem-details.ts';
import { assertMatchesSchema } from '../../../test/support/conformance.ts';
import { serveBundle } from '../../lib/server.ts';
import { postRequest } from '../post-request.ts';
import type { StressResult } from '../stress-result.ts';
import { type FuzzStats, runFuzzer, type Transport } from './fuzzer.ts';

export async function runWorkerFuzzing(directory: string, requests: number, seed: number): Promise<StressResult> {
  const server = await serveBundle(directory);
  const stats: FuzzStats = { statuses: {}, failures: new Map() };
  const transport: Transport = async (request, operation) => {
    const { status, type, text } = await postRequest(server.url, request);
    if (!type.includes('json')) return { status, body: text };
    const body = JSON.parse(text);
    assertMatchesSchema(type.includes('problem') ? problemSchema.entries : getResponseEntries(operation), body);
    return { status, body };
  };
  try {
    const perOperation = Math.ceil(requests / operations.length);
    await Promise.all(operations.map((operation) => runFuzzer(operation, perOperation, seed, transport, stats)));
  } finally {
    await server.stop();
  }
  return {
    summary: `${stats.failures.size} distinct failures.`,
    records: Object.entries(stats.statuses).map(([status, count]) => ({ status, requests: count })),
    failures: Array.from(stats.failures, ([kind, request]) => `${kind}\n  ${request}`),
  };
}
