import { Agent, request as httpRequest } from 'node:http';
import type { EncodedRequest } from '../../bench/lib/client.ts';

export interface TimedResponse {
  status: number;
  type: string;
  text: string;
  retryAfter?: string;
  ms: number;
}

const agent = new Agent({ keepAlive: true });

/** Resolves with the response, whatever its status. Rejects if the socket is idle for `timeoutSeconds`. */
export function postRequest(
  url: string,
  { path, headers, body }: EncodedRequest,
  timeoutSeconds = 30,
): Promise<TimedResponse> {
  const start = performance.now();
  return new Promise((resolve, reject) => {
    const request = httpRequest(
      url + path,
      { method: 'POST', headers, agent, timeout: timeoutSeconds * 1000 },
      (response) => {
        const chunks: Buffer[] = [];
        response.on('data', (chunk) => chunks.push(chunk));
        response.on('error', reject);
        response.on('end', () =>
          resolve({
            status: response.statusCode ?? 0,
            type: response.headers['content-type'] ?? '',
            text: Buffer.concat(chunks).toString(),
            retryAfter: response.headers['retry-after'],
            ms: performance.now() - start,
          }),
        );
      },
    );
    request.on('timeout', () => request.destroy(new Error(`no response in ${timeoutSeconds} s`)));
    request.on('error', reject).end(body);
  });
}
