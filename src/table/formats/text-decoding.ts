import { quoteValue } from '../../core/messages.ts';
import { createUnreadableError, Problem } from '../../core/problem.ts';
import { createLimitError } from '../../core/resources/limits.ts';
import type { ByteBlocks, SourceOptions } from '../source.ts';

/** Small enough that a segment's rows are collected in the young generation, at almost no cost. */
const SEGMENT_BYTES = 1 << 14;

const SIGNATURES = [
  ['\x1f\x8b', 'The bytes are gzip. Add the header "Content-Encoding: gzip".'],
  ['PK\x03\x04', 'The bytes are a workbook or a zip file. Send them with "Content-Type: application/zip".'],
  ['PAR1', 'The bytes are Parquet. Send them with "Content-Type: application/vnd.apache.parquet".'],
  ['ARROW1', 'The bytes are Arrow. Send them with "Content-Type: application/vnd.apache.arrow.file".'],
];

const BYTE_ORDER_MARKS = [
  ['\xff\xfe', 'UTF-16LE'],
  ['\xfe\xff', 'UTF-16BE'],
  ['\xef\xbb\xbf', 'UTF-8'],
];

export const hasSignature = (bytes: Uint8Array | undefined, signature: string) =>
  String.fromCharCode(...(bytes?.subarray(0, signature.length) ?? [])) === signature;

const createEncodingError = (charset: string, bytes?: Uint8Array) =>
  createUnreadableError(
    'invalid_encoding',
    SIGNATURES.find(([signature]) => hasSignature(bytes, signature))?.[1] ??
      `The text is not valid ${charset}. Save it as UTF-8, or name its encoding, as in "Content-Type: text/csv; charset=windows-1252" (or gb18030, shift_jis, utf-16).`,
  );

function createTextDecoder(charset: string) {
  try {
    return new TextDecoder(charset, { fatal: true, ignoreBOM: false });
  } catch {
    const detail = `The charset ${quoteValue(charset)} is not known. Use a name such as utf-8, utf-16, windows-1252 or gb18030.`;
    throw new Problem('unsupported', 'unsupported_charset', detail);
  }
}

/** Returns a function that decodes the next bytes of a stream, and flushes when called without bytes. */
function createStreamDecoder(declaredCharset = 'UTF-8'): (bytes?: Uint8Array) => string {
  let charset = declaredCharset;
  let decoder: ReturnType<typeof createTextDecoder> | undefined;
  return (bytes) => {
    if (!decoder) {
      // A byte order mark overrides the declared charset, as in the Encoding Standard.
      charset = BYTE_ORDER_MARKS.find(([mark]) => hasSignature(bytes, mark))?.[1] ?? declaredCharset;
      decoder = createTextDecoder(charset);
    }
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw createEncodingError(charset, bytes);
    }
  };
}

/** Decodes in segments, because a single call to workerd's decoder allocates up to 15 times the size of the text. */
export function decodeText(bytes: Uint8Array, charset?: string): string {
  const decode = createStreamDecoder(charset);
  const step = 4 * SEGMENT_BYTES;
  const parts: string[] = [];
  for (let at = 0; at < bytes.length; at += step) parts.push(decode(bytes.subarray(at, at + step)));
  return parts.join('') + decode();
}

export async function* decodeSegments(blocks: ByteBlocks, charset?: string): AsyncGenerator<string> {
  const decode = createStreamDecoder(charset);
  for await (const block of blocks) {
    for (let at = 0; at < block.length; at += SEGMENT_BYTES) yield decode(block.subarray(at, at + SEGMENT_BYTES));
  }
  yield decode();
}

/** The received but unconsumed part of a text stream. */
export class TextWindow {
  text = '';
  ended = false;
  readonly #segments: AsyncGenerator<string>;

  readonly #maxRowLength: number;

  constructor(blocks: ByteBlocks, { charset, limits }: SourceOptions) {
    this.#maxRowLength = limits.rowLength.max;
    this.#segments = decodeSegments(blocks, charset);
  }

  /** Reads at least `length` more characters. The window must hold at most one incomplete row. */
  async fill(length = SEGMENT_BYTES / 4): Promise<void> {
    if (this.text.length > this.#maxRowLength)
      throw createLimitError('rowLength', this.text.length, this.#maxRowLength);
    // An incomplete row is parsed again, so a long one is read in larger increments.
    await this.fillTo(this.text.length + Math.max(length, Math.min(this.text.length, this.#maxRowLength / 8)));
  }

  async fillTo(minLength: number): Promise<void> {
    while (!this.ended && this.text.length < minLength) {
      const { done, value } = await this.#segments.next();
      if (done) this.ended = true;
      else this.text += value;
    }
  }
}
