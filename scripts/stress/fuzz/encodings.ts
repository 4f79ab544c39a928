// Encodes a draft in a random body format, sometimes with corrupted bytes.
import { gzipSync } from 'node:zlib';
import { tableFromArrays, tableToIPC } from '@uwdata/flechette';
import Papa from 'papaparse';
import type { EncodedRequest } from '../../../bench/lib/client.ts';
import type { AnyOperation } from '../../../src/operations/runtime/operation.ts';
import { collectStrings, type Draft } from './drafts.ts';
import type { FuzzRandom } from './fuzz-random.ts';
import type { Columns } from './values.ts';

const CORRUPTION_TOKENS = [
  ',',
  ';',
  '"',
  '""',
  '\n',
  '\r',
  '\t',
  '\0',
  ' ',
  'NA',
  '%',
  'e999',
  '-',
  '.',
  '\ufeff',
  '\n\n,\n',
  '{',
  '[',
];
const ACCEPTS = ['text/csv', 'text/plain', 'text/html'];

const toRows = (columns: Columns) =>
  Object.values(columns)[0].map((_, row) => Object.values(columns).map((values) => values[row]));
export function toRecords(columns: Columns) {
  const entries = Object.entries(columns);
  return entries[0][1].map((_, row) => Object.fromEntries(entries.map(([name, values]) => [name, values[row]])));
}
export const toText = (value: unknown) => (typeof value === 'object' ? JSON.stringify(value) : String(value));
export const toFormFields = (parameters: object) =>
  Object.entries(parameters).map(([name, value]): [string, string] => [name, toText(value)]);

const toDelimitedText = (columns: Columns, delimiter: string) =>
  Papa.unparse([Object.keys(columns), ...toRows(columns)], { delimiter });

const jsonShapes: ((columns: Columns) => unknown)[] = [
  (columns) => columns,
  (columns) => columns,
  toRecords,
  (columns) => ({ columns: Object.keys(columns), data: toRows(columns) }),
  (columns) => Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, { ...values }])),
];

export function encodeArrow(columns: Columns): Uint8Array {
  const toUniformType = (values: unknown[]) =>
    values.every((value) => value === null || typeof value === 'number')
      ? Float64Array.from(values, (value) => (value as number) ?? Number.NaN)
      : values.map(toText);
  const typed = Object.entries(columns).map(([name, values]) => [name, toUniformType(values)]);
  return tableToIPC(tableFromArrays(Object.fromEntries(typed)), {}) as Uint8Array;
}

export const FORM_TYPE = 'multipart/form-data; boundary=edge';

export function encodeMultipart(fields: [string, string][], files: Record<string, string>): string {
  const parts = [
    ...fields.map(([name, text]) => `name="${name}"\r\n\r\n${text}`),
    ...Object.entries(files).map(([name, text]) => `name="${name}"; filename="${name}.csv"\r\n\r\n${text}`),
  ];
  return `${parts.map((part) => `--edge\r\nContent-Disposition: form-data; ${part}\r\n`).join('')}--edge--\r\n`;
}

function insertCorruption(bytes: Buffer, random: FuzzRandom): Buffer {
  const offset = random.below(bytes.length);
  const token = random.chance(0.2) ? Buffer.of(random.below(256)) : Buffer.from(random.pick(CORRUPTION_TOKENS));
  const rest = random.pick([
    offset,
    offset,
    offset + token.length,
    offset + random.below(12),
    Math.max(0, offset - random.below(30)),
    bytes.length,
  ]);
  const result = Buffer.concat([bytes.subarray(0, offset), token, bytes.subarray(rest)]);
  return random.chance(0.3) ? insertCorruption(result, random) : result;
}

/** The parameters, with only the columns that they reference. Failures are also reported in this form. */
export function toJsonBody(
  operation: AnyOperation,
  { parameters, columns }: Draft,
): Record<string, unknown> & { data?: Columns } {
  const referenced = new Set(collectStrings(parameters));
  const used = Object.entries(columns).filter(([name]) => referenced.has(name) || /^(y_|variant$)/.test(name));
  if (!operation.parameters.data || used.length === 0) return parameters;
  return { ...parameters, data: Object.fromEntries(used) };
}

export function encodeDraft(
  operation: AnyOperation,
  draft: Draft,
  random: FuzzRandom,
): EncodedRequest & { intact: boolean } {
  const { data, ...parameters } = toJsonBody(operation, draft);
  const queryString = `?${new URLSearchParams(toFormFields(parameters))}`;
  const isTableBody = data && queryString.length < 8_000 && random.chance(0.45);
  const [type, query, content] = isTableBody
    ? random.pick<() => [string, string, string | Uint8Array]>([
        () => ['text/csv', queryString, toDelimitedText(data, ',')],
        () => ['text/csv', queryString, toDelimitedText(data, ',')],
        () => ['text/csv', queryString, toDelimitedText(data, ';').replaceAll('.', ',')],
        () => ['text/tab-separated-values', queryString, toDelimitedText(data, '\t')],
        () => ['application/x-ndjson', queryString, toRecords(data).map(toText).join('\n')],
        () => ['application/vnd.apache.arrow.stream', queryString, encodeArrow(data)],
        () => [FORM_TYPE, '', encodeMultipart(toFormFields(parameters), { data: toDelimitedText(data, ',') })],
      ])()
    : ['application/json', '', JSON.stringify({ ...parameters, data: data && random.pick(jsonShapes)(data) })];
  const headers: Record<string, string> = { 'content-type': type };
  let body: Buffer = Buffer.from(content);
  if (random.chance(0.02)) {
    headers['content-encoding'] = 'gzip';
    body = gzipSync(body);
  }
  const intact = !random.chance(isTableBody ? 0.35 : 0.03);
  if (random.chance(0.1)) headers.accept = random.pick(ACCEPTS);
  return { path: operation.path + query, headers, body: intact ? body : insertCorruption(body, random), intact };
}
