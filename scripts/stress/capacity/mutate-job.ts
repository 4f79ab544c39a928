// Generates valid requests that combine many options. It mutates a valid request on a small table according to its
// schema and repairs any resulting error, so new tasks and operations are covered automatically.

import { Problem } from '../../../src/core/problem.ts';
import { limits } from '../../../src/core/resources/limits.ts';
import { runOperation } from '../../../src/operations/runtime/call.ts';
import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import { getParameterEntries, openRequest } from '../../../src/operations/runtime/request.ts';
import { collectStrings, createDraft, enumerateSlots, getParameterSchema, type Slot } from '../fuzz/drafts.ts';
import type { FuzzRandom } from '../fuzz/fuzz-random.ts';
import {
  COLUMN_KINDS,
  type Columns,
  generateBasicColumns,
  generateValue,
  getBulkKind,
  unwrapSchema,
} from '../fuzz/values.ts';
import { describeJob, FORMATS, type Job } from './jobs.ts';
import { findColumnGenerator, generateTable, LARGE_KINDS } from './tables.ts';

const SMALL_ROWS = 120;
/** A low cost limit keeps validation fast. Exceeding it also shows that the request is valid. */
const VALIDATION_LIMITS = { ...limits, steps: { max: 5e6 } };
const MAX_REPAIRS = 16;
const LENGTHS = [3, 10, 30, 100, 200, 1000];

export interface Rejection {
  code: string;
  detail: string;
  parameter?: string;
  choices?: readonly unknown[];
}

export const listJobSlots = (job: Job, operation: AnyOperation) => [
  ...enumerateSlots(job.parameters, getParameterSchema(operation)),
];
export const isSet = ({ parent, key }: Slot) => parent[key] !== undefined;

export function clearSlot({ parent, key }: Slot): void {
  if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
}

/** The operation's example as a job. Its columns are repeated to any length. */
export async function createExampleJob(operation: AnyOperation, random: FuzzRandom): Promise<Job> {
  const { parameters, columns } = await createDraft(operation, operation.example, random);
  const samples = Object.fromEntries(Object.entries(columns).filter(([name]) => !Object.hasOwn(COLUMN_KINDS, name)));
  delete parameters.n_resamples;
  return { name: 'example', path: operation.path, parameters, samples, rows: operation.parameters.data && SMALL_ROWS };
}

/** Copies `item`, with `index` appended to its name and column names, or added to its numbers. */
function cloneWithSuffix(item: unknown, index: number, samples: Columns, key = ''): unknown {
  if (typeof item === 'number') return item + index;
  if (typeof item === 'string') return key === 'name' || findColumnGenerator(item, samples) ? `${item}~${index}` : item;
  if (Array.isArray(item)) return item.map((item) => cloneWithSuffix(item, index, samples));
  return (
    item && Object.fromEntries(Object.entries(item).map(([k, item]) => [k, cloneWithSuffix(item, index, samples, k)]))
  );
}

/** Makes one value more expensive: a longer list, a larger number, or a column of higher cardinality. */
function growSlot({ parent, key, schema }: Slot, { samples = {} }: Job, random: FuzzRandom): void {
  const value = parent[key];
  const list = getBulkKind(schema) === 'columns' ? [value].flat() : value;
  if (Array.isArray(list))
    parent[key] = random.list(random.pick(LENGTHS), (i) => cloneWithSuffix(random.pick(list), i, samples));
  else if (Number.isInteger(value)) parent[key] = random.pick([10, 100, 1000, 100_000, 1_000_000]);
  else if (getBulkKind(schema)) parent[key] = random.pick(['uuid', ...Object.keys(LARGE_KINDS)]);
}

function fillSlot({ parent, key, name, schema }: Slot, job: Job, random: FuzzRandom): void {
  const columns = { ...job.samples, ...generateBasicColumns(random, 1) };
  parent[key] = generateValue(schema, name, { random, columns, words: ['control', ...collectStrings(job.parameters)] });
}

/** Changes a parameter that the error names, to one of the error's `choices` if it has any. */
function repairJob(
  job: Job,
  operation: AnyOperation,
  rejection: Rejection,
  changed: Slot,
  random: FuzzRandom,
): boolean {
  const mentionedNames = [
    rejection.parameter ?? '',
    ...Array.from(rejection.detail.matchAll(/`(.+?)`/g), ([, name]) => name),
  ];
  const slots = listJobSlots(job, operation);
  const listItem = slots.find(
    ({ parent, key }) => Array.isArray(parent) && parent.length > 1 && parent[key] === mentionedNames[1],
  );
  const mentionedSlots = slots.filter(({ key }) => mentionedNames.some((name) => name.split('.').at(-1) === key));
  const choices = rejection.choices ?? /Choose from: (.*)\./.exec(rejection.detail)?.[1].split(', ');
  const errorSlot = mentionedSlots.find(({ key }) => key === rejection.parameter);
  const slot = random.pick(mentionedSlots.filter(({ key }) => key !== changed.key)) ?? errorSlot;
  if (choices && errorSlot) {
    const isList = Array.isArray(errorSlot.parent[errorSlot.key]) && !Array.isArray(choices[0]);
    errorSlot.parent[errorSlot.key] = isList ? choices.filter(() => random.chance(0.6)) : random.pick(choices);
  } else if (listItem) clearSlot(listItem);
  else if (!slot) return false;
  else if (isSet(slot) && (rejection.code === 'unused_parameter' || random.chance(0.3))) clearSlot(slot);
  else fillSlot(slot, job, random);
  return true;
}

/** The validation error of `job` on a small table, if any. Unexpected errors are thrown. */
async function findRejection(job: Job, operation: AnyOperation): Promise<Rejection | undefined> {
  const data = generateTable(job, SMALL_ROWS);
  const input = structuredClone(
    job.rows && Object.keys(data).length > 0 ? { ...job.parameters, data } : job.parameters,
  );
  try {
    const { parameters, context } = await openRequest(getParameterEntries(operation), { input }, VALIDATION_LIMITS);
    await runOperation(operation, parameters, context);
  } catch (error) {
    if (!(error instanceof Problem))
      throw new Error(`${error}: ${describeJob({ ...job, rows: SMALL_ROWS, format: 'json' })}`);
    if (error.cause !== 'too_large') return { ...error.errors[0], code: error.code, detail: error.message };
  }
}

/** `source` with one mutation, random or `override`. Undefined if it cannot be repaired. */
export async function mutateJob(
  source: Job,
  operation: AnyOperation,
  random: FuzzRandom,
  override?: [key: string, value: unknown],
) {
  const job: Job = { ...source, parameters: structuredClone(source.parameters), format: random.pick(FORMATS) };
  const slots = listJobSlots(job, operation).filter(({ schema }) => getBulkKind(schema) !== 'table');
  const slot =
    slots.find(({ key }) => key === override?.[0]) ??
    random.pick(random.chance(0.7) ? slots : slots.filter(isSet)) ??
    slots[0];
  if (!slot) return undefined;
  if (override) slot.parent[slot.key] = override[1];
  else if (!isSet(slot) || random.chance(0.5)) fillSlot(slot, job, random);
  if (!override && random.chance(0.4)) growSlot(slot, job, random);
  for (let repairs = 0; repairs <= MAX_REPAIRS; repairs++) {
    const rejection = await findRejection(job, operation);
    if (!rejection) return job;
    if (!repairJob(job, operation, rejection, slot, random)) return undefined;
  }
}

/** The traits that measure coverage: each option, its value if it is categorical, and the size of each list. */
export function listTraits(job: Job, operation: AnyOperation): string[] {
  const traits = listJobSlots(job, operation)
    .filter(isSet)
    .map(({ parent, key, name, schema }) => {
      const value = parent[key];
      if (Array.isArray(value)) return `${name} × 1e${Math.round(Math.log10(value.length))}`;
      if (typeof value === 'number') return value >= 100 ? `${name} large` : name;
      const isCategorical = unwrapSchema(schema).type === 'picklist' || Object.hasOwn(LARGE_KINDS, String(value));
      return isCategorical ? `${name}=${value}` : name;
    });
  return [...new Set(traits)];
}
