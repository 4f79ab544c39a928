// Uploaded files and their previews. Only the server parses files, so the page accepts every format that the API does.
import type { ColumnsResult } from '../../../src/operations/data/columns-result.ts';
import { getJson, RequestError } from '../api.ts';
import { buildFormData } from '../request.ts';

export type Column = ColumnsResult['columns'][number];
export type Suggestions = ColumnsResult['suggestions'];

export interface Upload {
  files: File[];
  /** The first file's columns; empty until the preview arrives. */
  columns: Column[];
  suggestions?: Suggestions;
  diagnostics?: ColumnsResult['diagnostics'];
  /** The parameters of the preview request, as JSON. */
  previewedWith?: string;
  previousColumns?: Column[];
}

const END_BYTES = 1 << 19;
const NEWLINE = 0x0a;

/** The first and last lines of a large text file. In a sorted file some classes appear only at the end. */
async function takeHeadAndTail(file: File): Promise<File> {
  if (file.size < 4 * END_BYTES || !/\.(csv|tsv|txt|jsonl|ndjson)$/i.test(file.name)) return file;
  const [head, tail] = await Promise.all(
    [file.slice(0, END_BYTES), file.slice(-END_BYTES)].map(async (part) => new Uint8Array(await part.arrayBuffer())),
  );
  const lines = [head.subarray(0, head.lastIndexOf(NEWLINE) + 1), tail.subarray(tail.indexOf(NEWLINE) + 1)];
  return new File(lines, file.name);
}

export async function fetchPreview(
  parameter: string,
  file: File,
  parameters: Record<string, unknown>,
  charset?: string,
) {
  const fetchColumns = (part: File) =>
    getJson<ColumnsResult>('v1/columns', {
      body: buildFormData({ parameters, files: [[parameter, part]], charset }),
    });
  const excerpt = await takeHeadAndTail(file);
  if (excerpt === file) return fetchColumns(file);
  // The excerpt may split a quoted value, and an error's line number must refer to the whole file.
  return fetchColumns(excerpt).catch((error) =>
    error instanceof RequestError && error.status !== 401 ? fetchColumns(file) : Promise.reject(error),
  );
}

export const formatFileSize = ({ size }: File) =>
  size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
