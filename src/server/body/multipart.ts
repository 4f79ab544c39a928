import { Buffer } from 'node:buffer';
import { type MultipartPart, parseMultipart } from '@remix-run/multipart-parser';
import { formatInteger, truncateText } from '../../core/messages.ts';
import { createTooLargeError, createUnreadableError, createValidationError } from '../../core/problem.ts';
import { releaseBuffers } from '../../core/resources/arena.ts';
import { assertWithinLimit, limits } from '../../core/resources/limits.ts';
import { collectBytes } from '../../table/formats/byte-streams.ts';
import { detectBinaryFormat, isTableFile, type TableFile } from '../../table/formats/open-file.ts';
import { decodeText, hasSignature } from '../../table/formats/text-decoding.ts';
import { parseMediaType } from './media-type.ts';
import type { Upload } from './upload.ts';

export const STREAMED_FORM_HINT = `In a form of more than ${formatInteger(limits.heldBytes.max)} bytes only the last file is read as it arrives, and it must be CSV or JSON: put the fields first and the largest file last, or gzip the text files.`;

/**
 * Reads a form's fields and files. The form is buffered, because fields may follow files; if it is too large to buffer,
 * its last file is streamed. The library parses only the buffered part, since it cannot stream a part.
 */
export async function readForm(upload: Upload, boundary: string | undefined, tableParameters: string[]) {
  const { bytes, remainingBlocks } = await bufferBodyStart(upload);
  const delimiter = Buffer.from(`\r\n--${boundary}`);
  const view = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // A boundary at the very end is handled by `streamLastPart`, which can read what follows it.
  const lastBoundary = remainingBlocks ? Math.max(0, view.lastIndexOf(delimiter, -delimiter.length - 3)) : 0;
  const rest = lastBoundary > 0 && view[lastBoundary + delimiter.length] === 0x2d ? undefined : remainingBlocks;
  const end = rest ? view.indexOf('\r\n\r\n', lastBoundary) + 4 : bytes.length;
  if (rest && (end < 4 || detectBinaryFormat(bytes.subarray(end))))
    throw createTooLargeError('body_too_large', STREAMED_FORM_HINT);
  const parts = parseParts(rest ? [bytes.subarray(0, end), Buffer.from(`-${delimiter}--\r\n`)] : [bytes], boundary);

  const fields: [string, string][] = [];
  const files = new Map<string, TableFile[]>();
  let [fieldBytes, openFileCount] = [0, 0];
  const close = () => --openFileCount === 0 && releaseBuffers(bytes);
  for (const part of parts) {
    const name = part.name ?? '';
    const file = {
      name: part.filename,
      ...parseMediaType(part.headers['content-type'] ?? null),
      reserve: upload.reserve,
    };
    const streams = rest !== undefined && part === parts.at(-1);
    if (tableParameters.includes(name) && (streams || part.filename !== undefined || isMultilineText(part))) {
      const tableFile = streams
        ? { ...file, content: streamLastPart(bytes.subarray(end), rest, delimiter, close) }
        : { ...file, content: alignPartContent(part), close };
      files.getOrInsert(name, []).push(tableFile);
      assertWithinLimit(limits, 'comparedModels', ++openFileCount, {
        code: 'too_many_items',
        quantity: 'number of files',
        hint: 'Send fewer files in the form.',
      });
    } else if (part.filename && isTableFile(file)) {
      throw createUnknownTableError(name, tableParameters);
    } else {
      fieldBytes += streams ? bytes.length - end : part.size;
      const location = { parameter: truncateText(name) };
      assertWithinLimit(limits, 'formTextBytes', fieldBytes, location);
      if (streams) throw createTooLargeError('body_too_large', STREAMED_FORM_HINT, location);
      fields.push([name, decodeText(part.bytes)]);
    }
  }
  return { fields, files, streams: rest !== undefined };
}

/** Buffers the body up to the limit, and returns the remaining stream if there is one. */
async function bufferBodyStart(upload: Upload) {
  const blocks = upload.blocks('bodyBytes');
  const maxBytes = limits.heldBytes.max;
  let length = 0;
  async function* readInitialBlocks() {
    while (length <= maxBytes) {
      const { done, value } = await blocks.next();
      if (done) return;
      length += value.length;
      yield value;
    }
  }
  const bytes = await collectBytes(readInitialBlocks(), Math.min(upload.size ?? 0, maxBytes + (1 << 17)));
  return { bytes, remainingBlocks: length > maxBytes ? blocks : undefined };
}

/** Streams the part that begins with `start` and continues in `rest`. Only the closing boundary may follow it. */
async function* streamLastPart(
  start: Uint8Array,
  rest: AsyncIterable<Uint8Array>,
  delimiter: Buffer,
  free: () => void,
) {
  const overlap = delimiter.length + 2;
  let pending = Buffer.from(start.subarray(-overlap));
  yield start.subarray(0, Math.max(0, start.length - overlap));
  free();
  for await (const block of rest) {
    const text = Buffer.concat([pending, block]);
    const at = text.indexOf(delimiter);
    const end = at < 0 ? Math.max(0, text.length - overlap) : at;
    if (end > 0) yield text.subarray(0, end);
    pending = text.subarray(end);
    if (at >= 0 && pending.length >= overlap) break;
  }
  const at = pending.indexOf(delimiter);
  if (at < 0) throw createInvalidFormError('it has no closing boundary');
  if (at > 0) yield pending.subarray(0, at);
  if (pending.toString('latin1', at + delimiter.length, at + overlap) !== '--')
    throw createTooLargeError('body_too_large', STREAMED_FORM_HINT);
}

/**
 * Numbers are read in place, which requires 8-byte alignment. The content is shifted over its header to avoid a copy.
 */
function alignPartContent(part: MultipartPart): Uint8Array {
  if (part.content.length !== 1) return part.bytes;
  const [{ buffer, byteOffset, length }] = part.content;
  const start = byteOffset - (byteOffset % 8);
  return new Uint8Array(buffer).copyWithin(start, byteOffset, byteOffset + length).subarray(start, start + length);
}

/**
 * `curl -F 'data=<file.csv'` sends a table without a file name. Line breaks distinguish it from a column name or JSON.
 */
const isMultilineText = ({ content: [bytes] }: MultipartPart) =>
  bytes?.includes(0x0a) && !hasSignature(bytes, '[') && !hasSignature(bytes, '{');

export function createUnknownTableError(name: string, tableParameters: string[]) {
  const hint =
    tableParameters.length === 0
      ? 'Send its parameters as a JSON object.'
      : `Send a form with files named ${tableParameters.map((each) => `\`${each}\``).join(' or ')}.`;
  const parameter = truncateText(name);
  return createValidationError('unknown_parameter', `This endpoint takes no table called \`${parameter}\`. ${hint}`, {
    parameter,
  });
}

function createInvalidFormError(reason: string) {
  const detail = `The form cannot be read (${truncateText(reason)}). Let your client write it and its Content-Type, as in curl -F data=@file.csv.`;
  return createUnreadableError('invalid_form', detail);
}

function parseParts(blocks: Uint8Array[], boundary = ''): MultipartPart[] {
  try {
    if (boundary === '') throw new Error('its Content-Type names no boundary');
    const maxBytes = limits.bodyBytes.max;
    const parts = [...parseMultipart(blocks, { boundary, maxFileSize: maxBytes, maxTotalSize: maxBytes })];
    if (parts.some(({ name }) => !name)) throw new Error('a part has no name');
    return parts;
  } catch (error) {
    throw createInvalidFormError((error as Error).message);
  }
}
