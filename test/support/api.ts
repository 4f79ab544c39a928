// An in-process API client. Every response is checked against its schema, and a 500 or a NaN fails the test.

import { Problem } from '../../src/core/problem.ts';
import { operations as allOperations } from '../../src/operations/index.ts';
import { createApp } from '../../src/server/app.ts';
import { getResponseEntries } from '../../src/server/openapi/envelope.ts';
import { createProblemResponse, problemSchema } from '../../src/server/responses/problem-details.ts';
import { assertFinite, assertMatchesSchema } from './conformance.ts';

const isRaw = (body) =>
  typeof body === 'string' ||
  ArrayBuffer.isView(body) ||
  [ArrayBuffer, Blob, FormData, ReadableStream].some((type) => body instanceof type);

/** Plain data is sent as JSON; text, bytes, streams and forms are sent unchanged. */
export const createPostInit = (body, headers = {}) =>
  isRaw(body)
    ? { method: 'POST', body, headers, duplex: 'half' }
    : { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json', ...headers } };

/** Validates a response. `body` is parsed if the response is JSON, and is text otherwise. */
export async function parseResponse(response, path, operations = allOperations) {
  const { status, headers } = response;
  const type = headers.get('content-type') ?? '';
  const body = type.includes('json') ? await response.json() : await response.text();
  const operation = operations.find((candidate) => candidate.path === path.split('?')[0]);
  if (type.includes('problem+json')) assertMatchesSchema(problemSchema.entries, body, 'problem');
  else if (operation && type.includes('json')) assertMatchesSchema(getResponseEntries(operation), body);
  return { status, headers, body };
}

const withFiniteCheck = (operation) => ({
  ...operation,
  async run(parameters, context) {
    const result = await operation.run(parameters, context);
    assertFinite(result);
    return result;
  },
});

export function createClient({
  operations = allOperations,
  env = { OPEN_TO_LOCALHOST: 'true' },
  keepLogs = false,
} = {}) {
  const logs = [];
  const app = createApp(operations.map(withFiniteCheck), keepLogs ? (line) => logs.push(line) : () => {});
  app.onError((error, c) => {
    if (error instanceof Problem) return createProblemResponse(error, c);
    throw error;
  });
  const send = async (path, init) =>
    parseResponse(await app.request(path, init, typeof env === 'function' ? env() : env), path, operations);
  return {
    logs,
    send,
    get: (path, headers) => send(path, { headers }),
    post: (path, body, headers) => send(path, createPostInit(body, headers)),
  };
}

export const { get, post, send } = createClient();

/** Posts a request and returns the response body. Throws unless the status is 200. */
export async function postOk(path, body, headers) {
  const response = await post(path, body, headers);
  if (response.status !== 200) throw new Error(`${path} answered ${response.status}: ${JSON.stringify(response.body)}`);
  return response.body;
}
