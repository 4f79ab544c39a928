// A minimal HTTP client: one keep-alive connection and pre-encoded bodies.
import { Agent, request as httpRequest } from 'node:http';
import type { Request } from './case.ts';

export interface EncodedRequest {
  path: string;
  headers: Record<string, string>;
  body?: Uint8Array;
}

const agent = new Agent({ keepAlive: true });
const replaceTypedArrays = (_: string, value: unknown) =>
  ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;

export function encodeRequest({ path, body, type, headers }: Request): EncodedRequest {
  if (body === undefined) return { path, headers: { ...headers } };
  const isText = typeof body === 'string';
  const bytes =
    body instanceof Uint8Array ? body : Buffer.from(isText ? body : JSON.stringify(body, replaceTypedArrays));
  const contentType = type ?? (isText ? 'text/csv' : 'application/json');
  return { path, body: bytes, headers: { 'content-type': contentType, ...headers } };
}

/** Resolves when the whole response has arrived. Rejects unless the status is 200. */
export function sendRequest(url: string, { path, headers, body }: EncodedRequest): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const request = httpRequest(url + path, { method: body ? 'POST' : 'GET', headers, agent }, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk) => chunks.push(chunk));
      response.on('error', reject);
      response.on('end', () => {
        const responseBody = Buffer.concat(chunks);
        if (response.statusCode === 200) resolve(responseBody);
        else reject(new Error(`status ${response.statusCode}: ${responseBody.subarray(0, 400)}`));
      });
    });
    // The server may have closed the connection while this process was generating the next case's data.
    const isStale = (error: NodeJS.ErrnoException) =>
      request.reusedSocket && ['EPIPE', 'ECONNRESET'].includes(error.code ?? '');
    request
      .on('error', (error) => (isStale(error) ? resolve(sendRequest(url, { path, headers, body })) : reject(error)))
      .end(body);
  });
}
