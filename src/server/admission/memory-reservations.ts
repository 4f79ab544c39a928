// Divides the isolate's memory among concurrent requests. A reservation may grow only if all requests could still
// finish in some order: Dijkstra's banker's algorithm.

import { Problem } from '../../core/problem.ts';
import { limits } from '../../core/resources/limits.ts';

/** The part of the isolate's 128 MB that requests may use. */
const TOTAL_BUDGET_BYTES = 120_000_000;
/** A request up to this size bypasses the queue, and may exceed the budget by this amount. */
const SMALL_REQUEST_BYTES = 4_000_000;
/** The runtime may cancel a request without running its `finally`, so a reservation that is not updated expires. */
const LEASE_MS = (limits.stallSeconds.max + 2) * 1000;

export interface Reservation {
  readonly team: string;
  reservedBytes: number;
  /** The maximum to which `reservedBytes` may grow. */
  claimBytes: number;
  updatedAt: number;
  /** Set while a response is being sent; discards the response. */
  abort?(): void;
}

const reservations = new Set<Reservation>();
/** The waiting reservations, oldest first, each with its wake-up callback. */
const waiters = new Map<Reservation, () => void>();

export const createReservation = (team: string): Reservation => ({
  team,
  reservedBytes: 0,
  claimBytes: 0,
  updatedAt: Date.now(),
});

export const sumReservedBytes = (predicate: (reservation: Reservation) => boolean) =>
  [...reservations].reduce((total, reservation) => total + (predicate(reservation) ? reservation.reservedBytes : 0), 0);

export const createBusyError = () =>
  new Problem(
    'unavailable',
    'busy',
    'The server is busy with other large requests. Send this one again in a few seconds.',
    {
      retryAfterSeconds: 2,
    },
  );

/** Updates a reservation without checking the budget. Reserving 0 bytes releases it. */
export function updateReservation(reservation: Reservation, reservedBytes: number, claimBytes = reservedBytes): void {
  const shrinks = reservedBytes < reservation.reservedBytes || claimBytes < reservation.claimBytes;
  Object.assign(reservation, { reservedBytes, claimBytes, updatedAt: Date.now() });
  if (reservedBytes > 0) reservations.add(reservation);
  else reservations.delete(reservation);
  if (shrinks) notifyWaiters();
}

function notifyWaiters(): void {
  for (const wake of waiters.values()) wake();
}

function releaseExpired(): void {
  for (const reservation of reservations) {
    if (waiters.has(reservation) || Date.now() - reservation.updatedAt <= LEASE_MS) continue;
    updateReservation(reservation, 0);
    reservation.abort?.();
  }
}

/** Waits until `hasCapacity`, which is evaluated again whenever memory is released. Returns false on timeout. */
export async function waitForCapacity(reservation: Reservation, hasCapacity: () => boolean): Promise<boolean> {
  releaseExpired();
  if (hasCapacity()) return true;
  let hasTimedOut = false;
  // Another request wakes this one. Without a pending timer, the runtime would cancel it as hung.
  const timer = setTimeout(() => {
    hasTimedOut = true;
    waiters.get(reservation)?.();
  }, limits.waitSeconds.max * 1000);
  try {
    while (!hasTimedOut) {
      await new Promise<void>((wake) => waiters.set(reservation, wake));
      releaseExpired();
      if (hasCapacity()) return true;
    }
    return false;
  } finally {
    clearTimeout(timer);
    waiters.delete(reservation);
    // Other requests may be queued behind this one.
    notifyWaiters();
  }
}

function canAllFinish(state: { reservedBytes: number; claimBytes: number }[]): boolean {
  let free = state.reduce((remaining, { reservedBytes }) => remaining - reservedBytes, TOTAL_BUDGET_BYTES);
  for (const { reservedBytes, claimBytes } of state.sort(
    (a, b) => a.claimBytes - a.reservedBytes - (b.claimBytes - b.reservedBytes),
  )) {
    if (claimBytes - reservedBytes > free) return false;
    free += reservedBytes;
  }
  return true;
}

/** A request yields to earlier waiters from teams that have reserved less memory than its own. */
function isNextInQueue(reservation: Reservation): boolean {
  const sumTeamBytes = ({ team }: Reservation) => sumReservedBytes((other) => other.team === team);
  for (const other of waiters.keys()) {
    if (other === reservation) break;
    if (other.team !== reservation.team && sumTeamBytes(other) < sumTeamBytes(reservation)) return false;
  }
  return true;
}

/** Waits until `requestedBytes` can be reserved, given that the request may eventually need `maxBytes`. */
export async function growReservation(
  reservation: Reservation,
  requestedBytes: number,
  maxBytes: number,
): Promise<void> {
  const claimBytes = Math.min(Math.max(maxBytes, requestedBytes), limits.memoryBytes.max);
  const reservedBytes = Math.min(requestedBytes, claimBytes);
  function tryReserve(): boolean {
    const others = [...reservations].filter((other) => other !== reservation);
    const fits =
      (reservedBytes <= reservation.reservedBytes && claimBytes <= reservation.claimBytes) ||
      (claimBytes <= SMALL_REQUEST_BYTES
        ? sumReservedBytes((other) => other !== reservation) + reservedBytes <= TOTAL_BUDGET_BYTES + SMALL_REQUEST_BYTES
        : (reservation.claimBytes > SMALL_REQUEST_BYTES || isNextInQueue(reservation)) &&
          canAllFinish([...others, { reservedBytes, claimBytes }]));
    if (fits) updateReservation(reservation, reservedBytes, claimBytes);
    return fits;
  }
  if (!(await waitForCapacity(reservation, tryReserve))) throw createBusyError();
}
