// One long-lived process for each language, which times the peers' code on data already in its memory.
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Language, resolveInterpreter } from '../../scripts/lib/interpreters.ts';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import type { Columns, Peer } from './case.ts';
import { measureMedianMs } from './timing.ts';

const DRIVER_PATHS = { python: 'bench/peers/peer.py', r: 'bench/peers/peer.R' };

function startProcess(language: Language) {
  const child = spawn(resolveInterpreter(language), [resolveFromRoot(DRIVER_PATHS[language])], {
    env: { ...process.env, PYTHONPATH: resolveFromRoot('clients/python/src'), no_proxy: '127.0.0.1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async send(command: object): Promise<unknown> {
      child.stdin.write(`${JSON.stringify(command)}\n`);
      const { done, value } = await replies.next();
      const { result, error } = done ? { result: null, error: 'its process ended' } : JSON.parse(value);
      if (error) throw new Error(`the peer failed: ${error}`);
      return result;
    },
    stop: () => child.kill(),
  };
}

/** Lets a suite indent embedded Python to match the surrounding TypeScript. */
function removeIndent(code = ''): string {
  const indent = /^ *(?=\S)/m.exec(code)?.[0] ?? '';
  return code.replace(new RegExp(`^${indent}`, 'gm'), '');
}

export class Peers {
  readonly #directory = mkdtempSync(join(tmpdir(), 'holdout-bench-'));
  readonly #processes: Partial<Record<Language, ReturnType<typeof startProcess>>> = {};
  readonly #paths = { body_path: join(this.#directory, 'body'), out_path: join(this.#directory, 'out') };

  async #load(peer: Omit<Peer, 'name'>, columns: Columns, body: Uint8Array = new Uint8Array()) {
    const { language = 'python' } = peer;
    writeFileSync(this.#paths.body_path, body);
    const files = Object.entries(columns).map(([name, values], index) => {
      const path = join(this.#directory, `column-${index}`);
      const type = typeof values[0] === 'string' ? 'text' : values instanceof Int32Array ? 'int32' : 'float64';
      if (type === 'text') writeFileSync(path, JSON.stringify(values));
      else writeFileSync(path, values instanceof Int32Array ? values : new Float64Array(values as number[]));
      return { name, path, type, length: values.length };
    });
    this.#processes[language] ??= startProcess(language);
    const { send } = this.#processes[language];
    await send({
      do: 'load',
      paths: this.#paths,
      columns: files,
      setup: removeIndent(peer.setup),
      run: removeIndent(peer.run),
    });
    return send;
  }

  async time(peer: Peer, columns: Columns, body?: Uint8Array) {
    const send = await this.#load(peer, columns, body);
    const run = async () => (await send({ do: 'time' })) as number;
    const ms = await (peer.once ? run() : measureMedianMs(run));
    return { ms: ms * (peer.scale ?? 1), value: () => send({ do: 'value' }) };
  }

  async pythonFile(code: string, columns: Columns): Promise<Uint8Array> {
    await this.#load({ setup: code, run: '' }, columns);
    return readFileSync(this.#paths.out_path);
  }

  stop(): void {
    for (const process of Object.values(this.#processes)) process.stop();
    rmSync(this.#directory, { recursive: true, force: true });
  }
}
