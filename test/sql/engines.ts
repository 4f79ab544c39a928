// Real engines for the queries of /v1/sql. Each loads CSV files as tables and returns query results as CSV.
import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DuckDBInstance } from '@duckdb/node-api';
import { resolveInterpreter } from '../../scripts/lib/interpreters.ts';
import { dialects } from '../../src/sql/dialects.ts';
import { startTrino } from './trino.ts';

const formatColumnDefinitions = (types, { identifier }, names) =>
  Object.entries(types)
    .map(([column, type]) => `${identifier(column)} ${names[type]}`)
    .join(', ');
const TYPES = {
  number: 'DOUBLE PRECISION',
  whole: 'INTEGER',
  text: 'VARCHAR',
  flag: 'BOOLEAN',
  time: 'TIMESTAMP',
  instant: 'TIMESTAMP WITH TIME ZONE',
  date: 'DATE',
  decimal: 'DECIMAL(18, 2)',
};
/** Not UTC, so that a query that depends on the session's time zone fails. */
const SESSION_ZONE = 'America/Los_Angeles';

async function startDuckDb(directory) {
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run(`SET TimeZone = '${SESSION_ZONE}'`);
  const outputPath = join(directory, 'duckdb.csv');
  return {
    async load(name, types, path) {
      await connection.run(
        `CREATE TABLE ${dialects.duckdb.identifier(name)} (${formatColumnDefinitions(types, dialects.duckdb, TYPES)})`,
      );
      await connection.run(`COPY ${dialects.duckdb.identifier(name)} FROM '${path}' (HEADER)`);
    },
    async query(sql) {
      await connection.run(`COPY (${sql}) TO '${outputPath}' (HEADER)`);
      return readFileSync(outputPath, 'utf8');
    },
    stop: () => connection.closeSync(),
  };
}

/**
 * Starts a private server on a socket in `directory`. Debian keeps the binaries off the PATH, and Postgres does not run
 * as root.
 */
function startPostgres(directory) {
  const debian = '/usr/lib/postgresql';
  const findProgram = (name) =>
    existsSync(debian) ? join(debian, readdirSync(debian).sort((a, b) => b - a)[0], 'bin', name) : name;
  const serverDirectory = join(directory, 'postgres');
  mkdirSync(serverDirectory);
  for (const item of [directory, serverDirectory]) chmodSync(item, 0o777);
  const asUser = {
    cwd: serverDirectory,
    stdio: 'ignore',
    ...(process.getuid?.() === 0 && { uid: 65_534, gid: 65_534 }),
  };
  execFileSync(
    findProgram('initdb'),
    ['-D', 'data', '-U', 'holdout', '-A', 'trust', '-E', 'UTF8', '--no-sync'],
    asUser,
  );
  execFileSync(
    findProgram('pg_ctl'),
    [
      '-D',
      'data',
      '-w',
      '-o',
      `-k ${serverDirectory} -h '' -c fsync=off -c work_mem=64MB -c timezone=${SESSION_ZONE}`,
      'start',
    ],
    asUser,
  );
  const runPsql = (sql, input) =>
    execFileSync(
      findProgram('psql'),
      ['-X', '-h', serverDirectory, '-U', 'holdout', '-d', 'postgres', '--csv', '-c', sql],
      {
        input,
        encoding: 'utf8',
        maxBuffer: 1e9,
        stdio: 'pipe',
      },
    );
  return {
    load(name, types, path) {
      runPsql(
        `CREATE TABLE ${dialects.postgres.identifier(name)} (${formatColumnDefinitions(types, dialects.postgres, TYPES)})`,
      );
      runPsql(`COPY ${dialects.postgres.identifier(name)} FROM STDIN (FORMAT csv, HEADER)`, readFileSync(path));
    },
    query: (sql) => runPsql(sql),
    stop: () => execFileSync(findProgram('pg_ctl'), ['-D', 'data', '-m', 'immediate', 'stop'], asUser),
  };
}

const SPARK = `
import json, sys
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").config("spark.sql.shuffle.partitions", 4).config("spark.sql.session.timeZone", "${SESSION_ZONE}").getOrCreate()
for line in sys.stdin:
    order = json.loads(line)
    try:
        if "sql" in order:
            answer = dict(csv=spark.sql(order["sql"]).toPandas().to_csv(index=False))
        else:
            answer = dict(csv=spark.read.csv(order["path"], order["schema"], header=True, escape='"').cache().createTempView(order["name"]))
    except Exception as error:
        answer = dict(error=str(error))
    print(json.dumps(answer), flush=True)
`;

function startSpark(directory) {
  const env = { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' };
  const child = spawn(resolveInterpreter('spark'), ['-c', SPARK], {
    cwd: directory,
    env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function sendCommand(command) {
    child.stdin.write(`${JSON.stringify(command)}\n`);
    const { csv, error } = JSON.parse((await lines.next()).value);
    if (error) throw new Error(error);
    return csv;
  }
  const names = { ...TYPES, number: 'DOUBLE', text: 'STRING', time: 'TIMESTAMP_NTZ', instant: 'TIMESTAMP' };
  return {
    load: (name, types, path) =>
      sendCommand({
        name: dialects.spark.identifier(name),
        path,
        schema: formatColumnDefinitions(types, dialects.spark, names),
      }),
    query: (sql) => sendCommand({ sql }),
    stop: () => child.stdin.end(),
  };
}

const startTrinoEngine = (directory) => startTrino(directory, { ...TYPES, number: 'DOUBLE' }, SESSION_ZONE);

export const engines = { duckdb: startDuckDb, postgres: startPostgres, spark: startSpark, trino: startTrinoEngine };
