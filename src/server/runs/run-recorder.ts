// Runs an operation as part of an experiment: serves a repeated request from its saved run, and saves any other.

import { DAY } from '../../core/durations.ts';
import { isRecord } from '../../core/objects.ts';
import { Problem } from '../../core/problem.ts';
import type { Warning } from '../../core/warnings.ts';
import { RowProfiler } from '../../diagnostics/profiling/row-profiler.ts';
import { runOperation } from '../../operations/runtime/call.ts';
import type { AnyOperation, RequestContext } from '../../operations/runtime/operation.ts';
import type { Table } from '../../table/types.ts';
import { Fingerprint } from './fingerprint.ts';
import { observeTable } from './observed-table.ts';
import { LabelCounter } from './redaction/label-counter.ts';
import { redactResult } from './redaction/redact-result.ts';
import { type SourceName, SourceNameCollector } from './redaction/source-names.ts';
import { TextPolicy } from './redaction/text-policy.ts';
import type { SaveOptions } from './save-options.ts';
import { RUN_FORMAT, type Run } from './storage/run.ts';
import type { RunStore } from './storage/run-store.ts';

/** KV's minimum TTL. */
const MIN_TTL_MS = 60_000;

type OperationResult = Record<string, unknown> & { warnings: Warning[] };

export interface EngineVersion {
  version: string;
  /** Distinguishes builds with the same version. */
  release?: string;
}

/** Aborts an operation between reading its data and computing, when a saved run matches. */
class AlreadySaved extends Error {}

let lastCreated = 0;

/** Strictly increasing, so that consecutive runs keep their order. */
function createUniqueTimestamp(): number {
  lastCreated = Math.max(Date.now(), lastCreated + 1);
  return lastCreated;
}

/** The `name` of the request and of each of its models and metrics. */
const listAliases = (parameters: Record<string, unknown>): string[] =>
  [parameters, parameters.models, parameters.metrics]
    .flat()
    .flatMap((item) => (isRecord(item) && typeof item.name === 'string' ? [item.name] : []));

export class RunRecorder {
  readonly #operation: AnyOperation;
  readonly #saveOptions: SaveOptions;
  readonly #store: RunStore;
  readonly #engine: EngineVersion;
  readonly #fingerprint = new Fingerprint();
  /** Unread columns are no part of a run's id, but their profile decides whether the request is refused. */
  readonly #profiles = new Fingerprint();
  readonly #labels = new LabelCounter();
  readonly #headers = new Set<string>();
  readonly #sources: SourceNameCollector;
  #lastLookup?: { id: string; run?: Run };

  constructor(
    operation: AnyOperation,
    saveOptions: SaveOptions,
    store: RunStore,
    engine: EngineVersion,
    files: SourceName[] = [],
  ) {
    this.#sources = new SourceNameCollector(files);
    this.#operation = operation;
    this.#saveOptions = saveOptions;
    this.#store = store;
    this.#engine = engine;
  }

  async execute(parameters: Record<string, unknown>, context: RequestContext) {
    let cached = false;
    const answer = await this.#compute(parameters, context).catch((error) => {
      const run = this.#lastLookup?.run;
      if (!(error instanceof AlreadySaved && run)) throw error;
      cached = true;
      return run.result as OperationResult;
    });
    const id = this.#fingerprint.id();
    try {
      const saved = await this.#lookupRun();
      // A repeated request with `at` is saved again, so that it replaces any run saved in between.
      if (!saved || this.#saveOptions.at !== undefined) {
        const { result, omitted, files, columns } = saved ?? this.#redact(answer, parameters);
        await this.#store.put(this.#saveOptions.experiment, {
          ...this.#createHeader(id),
          files,
          columns,
          omitted,
          result,
        });
      }
      return { answer, id, saved: true, cached };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const warning: Warning = {
        code: 'not_saved',
        message: `The result is complete, but was not saved. ${error.message}`,
      };
      return { answer: { ...answer, warnings: [...answer.warnings, warning] }, id, saved: false, cached };
    }
  }

  #redact(answer: OperationResult, parameters: Record<string, unknown>) {
    const labels = this.#labels.classify();
    const headers = [...this.#headers, ...this.#sources.listNames()];
    const policy = new TextPolicy(labels, { headers, aliases: listAliases(parameters) });
    return { ...redactResult(this.#operation, answer, policy), ...this.#sources.finish(labels) };
  }

  async #compute(parameters: Record<string, unknown>, context: RequestContext): Promise<OperationResult> {
    // `data` is hashed through the columns that are read, and `fail` changes only the HTTP status.
    const { data: _data, fail: _fail, ...settings } = parameters;
    const data = await context.table();
    this.#fingerprint.add([
      this.#engine,
      this.#operation.path,
      { ...settings, ...this.#saveOptions },
      data.columnNames,
    ]);
    if (data.columnNames.length === 0) await this.#stopIfSaved();
    const table: RequestContext['table'] = async (parameter = 'data', headerlessColumns) => {
      if (parameter === 'data') return this.#observe(data);
      const other = await context.table(parameter, headerlessColumns);
      this.#fingerprint.add([parameter, other.columnNames]);
      return this.#observe(other);
    };
    const tables: RequestContext['tables'] = async (parameter, headerlessColumns) =>
      (await context.tables(parameter, headerlessColumns)).map(({ name, table }) => {
        this.#fingerprint.add([parameter, name, table.columnNames]);
        this.#headers.add(name);
        return { name, table: this.#observe(table) };
      });
    return runOperation(this.#operation, parameters, { ...context, table, tables });
  }

  /**
   * Looks for a saved run after every read. An operation is deterministic, so if an earlier request ended with this
   * fingerprint, this one would read nothing more and reach the same result.
   */
  #observe(table: Table): Table {
    for (const name of table.columnNames) this.#headers.add(name);
    return observeTable(table, [this.#labels, this.#sources], (digest, unreadObserver) => {
      this.#fingerprint.add(digest);
      if (unreadObserver instanceof RowProfiler) this.#profiles.add(unreadObserver.createProfile());
      return this.#stopIfSaved();
    });
  }

  async #stopIfSaved(): Promise<void> {
    // A check is always recomputed: its caller needs the failing rows, which are not saved.
    if (this.#operation.path.startsWith('/v1/checks/')) return;
    const run = await this.#lookupRun();
    if (run?.omitted.length === 0 && run.profile_hash === this.#profiles.id()) throw new AlreadySaved();
  }

  /** A failed read counts as a cache miss. */
  async #lookupRun(): Promise<Run | undefined> {
    const id = this.#fingerprint.id();
    if (this.#lastLookup?.id !== id) {
      this.#lastLookup = { id, run: await this.#store.get(this.#saveOptions.experiment, id).catch(() => undefined) };
    }
    return this.#lastLookup.run;
  }

  #createHeader(id: string): Omit<Run, 'result' | 'omitted'> {
    const { label = null, at, expires_in_days: days } = this.#saveOptions;
    const created = createUniqueTimestamp();
    return {
      format: RUN_FORMAT,
      id,
      operation: this.#operation.path.slice('/v1/'.length),
      label,
      at,
      created_at: new Date(created).toISOString(),
      expires_at: days === undefined ? null : new Date(created + Math.max(days * DAY, MIN_TTL_MS)).toISOString(),
      version: this.#engine.version,
      profile_hash: this.#profiles.id(),
    };
  }
}
