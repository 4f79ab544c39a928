// A large response retains memory until its last byte is read, however small the request was.

import { Problem } from '../../core/problem.ts';
import { type Limits, limits } from '../../core/resources/limits.ts';
import {
  createBusyError,
  createReservation,
  type Reservation,
  sumReservedBytes,
  updateReservation,
  waitForCapacity,
} from './memory-reservations.ts';

const LARGE_RESPONSE_LENGTH = 256_000;
/** The approximate number of values in a response of `LARGE_RESPONSE_LENGTH`. */
const SMALL_RESPONSE_VALUES = 40_000;
const CHUNK_BYTES = 1 << 16;
/** The limits on unsent response bytes, per team and in total, above which no large response is admitted. */
const MAX_TEAM_PENDING_BYTES = 16_000_000;
const MAX_TOTAL_PENDING_BYTES = 32_000_000;

const isResponse = (reservation: Reservation) => reservation.abort !== undefined;
const hasResponseCapacity = (team: string) =>
  sumReservedBytes(isResponse) < MAX_TOTAL_PENDING_BYTES &&
  sumReservedBytes((reservation) => isResponse(reservation) && reservation.team === team) < MAX_TEAM_PENDING_BYTES;

/** Computes a response of rows once there is capacity to send it. On timeout, only a small response is computed. */
export async function withResponseCapacity<Result>(
  team: string,
  compute: (limits: Limits) => Promise<Result>,
): Promise<Result> {
  if (await waitForCapacity(createReservation(team), () => hasResponseCapacity(team))) return compute(limits);
  return compute({ ...limits, outputCells: { max: SMALL_RESPONSE_VALUES } }).catch((error) => {
    throw error instanceof Problem && error.code === 'output_too_large' ? createBusyError() : error;
  });
}

/** Returns a string if the text is small, and otherwise its UTF-8 bytes in chunks. */
function encodeChunks(fragments: Iterable<string>): string | Uint8Array[] {
  const encoder = new TextEncoder();
  const chunks: Uint8Array[] = [];
  let text = '';
  const encode = () => {
    const bytes = encoder.encode(text);
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) chunks.push(bytes.subarray(at, at + CHUNK_BYTES));
    text = '';
  };
  for (const fragment of fragments) {
    text += fragment;
    if (text.length >= (chunks.length > 0 ? CHUNK_BYTES : LARGE_RESPONSE_LENGTH)) encode();
  }
  if (chunks.length === 0) return text;
  encode();
  return chunks;
}

/** If a client stalls or reads too slowly, its response is discarded once the memory is needed. */
export function createResponseBody(team: string, fragments: Iterable<string>): string | ReadableStream<Uint8Array> {
  const chunks = encodeChunks(fragments);
  if (typeof chunks === 'string') return chunks;
  if (!hasResponseCapacity(team)) throw createBusyError();
  const size = chunks.reduce((total, { length }) => total + length, 0);
  const reservation = { ...createReservation(team), abort: () => chunks.splice(0) };
  const deadline = Date.now() + limits.uploadSeconds.max * 1000;
  updateReservation(reservation, size);
  const source: UnderlyingSource<Uint8Array> = {
    pull(controller) {
      const chunk = chunks.shift();
      if (!chunk) return controller.error(new Error('The client read the response too slowly.'));
      if (Date.now() < deadline) updateReservation(reservation, size);
      controller.enqueue(chunk);
      if (chunks.length > 0) return;
      updateReservation(reservation, 0);
      controller.close();
    },
    cancel: () => updateReservation(reservation, 0),
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}
