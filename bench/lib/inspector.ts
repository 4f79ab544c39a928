// Inspects a Worker's isolate through the DevTools protocol.
import { once } from 'node:events';
import { serveBundle } from '../../scripts/lib/server.ts';

export type InspectorCall = <Result>(method: string, params?: object) => Promise<Result>;

/** Runs `use` against a fresh server that has an inspector. */
export async function withInspector<Result>(
  directory: string,
  use: (url: string, call: InspectorCall) => Promise<Result>,
) {
  const server = await serveBundle(directory, { inspect: true });
  const socket = new WebSocket(server.inspectorUrl as string, { headers: { Origin: 'http://localhost' } } as never);
  const pending = new Map<number, (result: never) => void>();
  socket.addEventListener('message', ({ data }) => {
    const { id, result } = JSON.parse(data as string);
    pending.get(id)?.(result as never);
  });
  const call: InspectorCall = (method, params) =>
    new Promise((resolve) => {
      const id = pending.size + 1;
      pending.set(id, resolve);
      socket.send(JSON.stringify({ id, method, params }));
    });
  try {
    await once(socket as never, 'open');
    return await use(server.url, call);
  } finally {
    socket.close();
    await server.stop();
  }
}
