// A single-node Trino server on loopback, with tables in its memory connector.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Papa from 'papaparse';
import { resolveInterpreter } from '../../scripts/lib/interpreters.ts';
import { dialects } from '../../src/sql/dialects.ts';

const START_TIMEOUT_MS = 840_000;
const { identifier, string } = dialects.trino;

async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  return port;
}

function spawnServer(directory, port) {
  const java = resolveInterpreter('trino');
  const installation = join(java, '../../opt/trino-server');
  const properties = {
    'node.environment': 'test',
    'node.bind-ip': '127.0.0.1',
    'node.internal-address': '127.0.0.1',
    'http-server.http.port': port,
    'http-server.log.enabled': false,
    'discovery.uri': `http://127.0.0.1:${port}`,
    'plugin.dir': join(directory, 'plugin'),
    'query.max-length': 100_000_000,
  };
  for (const path of ['etc/catalog', 'plugin']) mkdirSync(join(directory, path), { recursive: true });
  symlinkSync(join(installation, 'plugin/memory'), join(directory, 'plugin/memory'));
  writeFileSync(join(directory, 'etc/catalog/memory.properties'), 'connector.name=memory\n');
  writeFileSync(
    join(directory, 'etc/config.properties'),
    Object.entries(properties)
      .map((pair) => `${pair.join('=')}\n`)
      .join(''),
  );
  const options = [
    '-Xmx2G',
    '-XX:TieredStopAtLevel=1',
    '-Djdk.attach.allowAttachSelf=true',
    '-Dconfig=etc/config.properties',
  ];
  const args = [...options, '-cp', join(installation, 'lib/*'), 'io.trino.server.TrinoServer'];
  const log = openSync(join(directory, 'server.log'), 'w');
  return spawn(java, args, { cwd: directory, stdio: ['ignore', log, log] });
}

/** `typeNames` maps the column types of the tests to SQL. */
export async function startTrino(directory, typeNames, timeZone) {
  // TRINO_PORT selects a running server on loopback, so that each test file need not start one.
  const port = process.env.TRINO_PORT ?? (await findFreePort());
  const server = process.env.TRINO_PORT ? undefined : spawnServer(directory, port);
  const schema = `test_${process.hrtime.bigint()}`;
  const stop = () => server?.kill('SIGKILL');
  process.once('exit', stop);
  const headers = {
    'X-Trino-User': 'holdout',
    'X-Trino-Catalog': 'memory',
    'X-Trino-Schema': schema,
    'X-Trino-Time-Zone': timeZone,
  };

  async function query(sql) {
    const data = [];
    let page = await (
      await fetch(`http://127.0.0.1:${port}/v1/statement`, { method: 'POST', headers, body: sql })
    ).json();
    while (page.nextUri) {
      page = await (await fetch(page.nextUri, { headers })).json();
      data.push(...(page.data ?? []));
    }
    if (page.error) throw new Error(page.error.message);
    return `${Papa.unparse({ fields: page.columns.map(({ name }) => name), data }, { newline: '\n' })}\n`;
  }

  /** The rows are sent as one string, because planning a long VALUES list takes minutes. */
  function load(name, types, path) {
    const [, ...rows] = Papa.parse(readFileSync(path, 'utf8'), { delimiter: ',' }).data;
    const literal = string(rows.map((row) => row.join('\x1f')).join('\x1e'));
    const columns = Object.entries(types).map(
      ([column, type], index) =>
        `CAST(NULLIF(fields[${index + 1}], '') AS ${typeNames[type]}) AS ${identifier(column)}`,
    );
    const source = `SELECT SPLIT(line, CHR(31)) AS fields FROM UNNEST(SPLIT(${literal}, CHR(30))) AS lines (line)`;
    return query(`CREATE TABLE ${identifier(name)} AS SELECT ${columns.join(', ')} FROM (${source})`);
  }

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (server && !(await query('CREATE TABLE default.readiness AS SELECT 1 AS one').catch(() => false))) {
    if (server.exitCode !== null || Date.now() > deadline) {
      stop();
      throw new Error(`Trino did not start:\n${readFileSync(join(directory, 'server.log'), 'utf8').slice(-3000)}`);
    }
    await sleep(3000);
  }
  await query(`CREATE SCHEMA ${schema}`);
  return { load, query, stop };
}
