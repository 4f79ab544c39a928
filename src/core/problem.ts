import type { Cause, Code } from './codes.ts';

/** The location of an error in a request. `row` is a zero-based index of data rows. */
export interface ErrorLocation {
  parameter?: string;
  column?: string;
  row?: number;
}

export interface ErrorDetail extends ErrorLocation {
  detail: string;
  /** The one-based line of `row` in its file. */
  line?: number;
  /** The file name, if the request has several files. */
  file?: string;
  /** Values of `parameter` that resolve the error. */
  choices?: readonly unknown[];
}

/** A request that cannot be answered. The message names the cause and says what to change. */
export class Problem extends Error {
  override readonly cause: Cause;
  readonly code: Code;
  readonly errors: ErrorDetail[];
  readonly retryAfterSeconds?: number;

  constructor(
    cause: Cause,
    code: Code,
    detail: string,
    extras: { errors?: ErrorDetail[]; retryAfterSeconds?: number } = {},
  ) {
    super(detail);
    this.cause = cause;
    this.code = code;
    this.errors = extras.errors ?? [];
    this.retryAfterSeconds = extras.retryAfterSeconds;
  }
}

const defineProblemFactory =
  <Of extends Cause>(cause: Of) =>
  (code: Code<Of>, detail: string, location?: ErrorLocation) =>
    new Problem(cause, code, detail, { errors: location ? [{ ...location, detail }] : [] });

/** The bytes cannot be read. */
export const createUnreadableError = defineProblemFactory('unreadable');

/** The request is too large. For a named limit, use `assertWithinLimit`. */
export const createTooLargeError = defineProblemFactory('too_large');

/** The input was parsed but is not valid. */
export const createValidationError = defineProblemFactory('invalid');

export const createMissingParameterError = (parameter: string, detail: string) =>
  createValidationError('missing_parameter', detail, { parameter });

export const createInvalidParameterError = (parameter: string, detail: string) =>
  createValidationError('invalid_parameter', detail, { parameter });

/** Parameters that cannot be combined. */
export const createConflictError = (parameter: string, detail: string) =>
  createValidationError('conflicting_parameters', detail, { parameter });

/** The data has two interpretations with different results. `detail` names `parameter` and lists the `choices`. */
export const createAmbiguityError = (
  code: Code<'invalid'>,
  detail: string,
  location: ErrorLocation & { parameter: string },
  choices: readonly unknown[],
) => new Problem('invalid', code, detail, { errors: [{ ...location, detail, choices }] });
