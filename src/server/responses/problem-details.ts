import * as v from 'valibot';
import type { Cause } from '../../core/codes.ts';
import { Problem } from '../../core/problem.ts';
import { defineOption, withDescription } from '../../schema/primitives.ts';
import type { HttpContext } from '../env.ts';

export const STATUSES = {
  unreadable: [400, 'Bad Request'],
  unauthenticated: [401, 'Unauthorized'],
  forbidden: [403, 'Forbidden'],
  absent: [404, 'Not Found'],
  wrong_method: [405, 'Method Not Allowed'],
  stalled: [408, 'Request Timeout'],
  too_large: [413, 'Content Too Large'],
  unsupported: [415, 'Unsupported Media Type'],
  invalid: [422, 'Unprocessable Content'],
  throttled: [429, 'Too Many Requests'],
  bug: [500, 'Internal Server Error'],
  unavailable: [503, 'Service Unavailable'],
} as const satisfies Record<Cause | 'bug', unknown>;

/** RFC 9457 problem details. */
export const problemSchema = v.object({
  type: v.string(),
  title: v.string(),
  status: v.number(),
  code: withDescription(v.string(), 'A stable name for the cause, to branch on.'),
  detail: withDescription(v.string(), 'What is wrong and what to change.'),
  errors: v.array(
    v.object({
      parameter: v.optional(v.string()),
      column: v.optional(v.string()),
      row: defineOption(v.number(), 'Zero-based, counting data rows.'),
      line: defineOption(v.number(), 'Where that row begins in a text file or a sheet, counting from 1.'),
      file: defineOption(v.string(), 'Its name, where the request has several.'),
      detail: v.string(),
      choices: defineOption(
        v.array(v.unknown()),
        'Values of `parameter` that fit the data, where one has to be chosen.',
      ),
    }),
  ),
  request_id: withDescription(v.string(), "Finds this request in the server's log."),
});

const internalError = {
  cause: 'bug',
  code: 'internal_error',
  message: 'Holdout failed on this request. That is a bug: please report it, with the request id.',
  errors: [],
} as const;

/** Converts any error to a response. Every error passes through it. */
export function createProblemResponse(error: Error, c: HttpContext): Response {
  const isProblem = error instanceof Problem;
  if (isProblem && error.retryAfterSeconds !== undefined) c.header('Retry-After', String(error.retryAfterSeconds));
  const { cause, code, message, errors } = isProblem ? error : internalError;
  c.set('problemCode', code);
  const [status, title] = STATUSES[cause];
  const body = { type: 'about:blank', title, status, code, detail: message, errors, request_id: c.get('requestId') };
  return c.body(JSON.stringify(body), status, { 'Content-Type': 'application/problem+json' });
}
