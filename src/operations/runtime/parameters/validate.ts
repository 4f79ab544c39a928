import * as v from 'valibot';
import { findNearestName, quoteValue, truncateText } from '../../../core/messages.ts';
import { type ErrorDetail, Problem } from '../../../core/problem.ts';
import { coerceEntries } from './coerce.ts';
import type { CoercionContext } from './fields.ts';
import type { SchemaShape } from './shape.ts';

type Issue = v.BaseIssue<unknown>;

const MAX_ERROR_DETAILS = 10;
const TYPE_DESCRIPTIONS: Record<string, string> = {
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  Array: 'a list',
  Object: 'an object',
};
const CONSTRAINT_DESCRIPTIONS: Record<string, (requirement: unknown) => string> = {
  min_value: (bound) => `be at least ${bound}`,
  max_value: (bound) => `be at most ${bound}`,
  gt_value: (bound) => `be above ${bound}`,
  lt_value: (bound) => `be below ${bound}`,
  min_length: (length) => `have a length of at least ${length}`,
  max_length: (length) => `have a length of at most ${length}`,
  length: (length) => `have a length of ${length}`,
  non_empty: () => 'not be empty',
  finite: () => 'be finite',
  integer: () => 'be a whole number',
  safe_integer: () => 'be a whole number under 2^53',
};

/** Returns the parameters with their defaults, or throws a 422 that names each invalid one. */
export function validateParameters(entries: v.ObjectEntries, input: Record<string, unknown>, scope: CoercionContext) {
  const coerced = coerceEntries(entries as Record<string, SchemaShape>, input, scope);
  // An empty message marks an issue for which the schema has no custom message.
  const { output, issues } = v.safeParse(v.object(entries), coerced, { abortPipeEarly: true, message: '' });
  if (!issues) return output as Record<string, unknown>;
  const errors = issues.slice(0, MAX_ERROR_DETAILS).map((issue) => toErrorDetail(issue));
  const code = issues[0].input === undefined ? 'missing_parameter' : 'invalid_parameter';
  throw new Problem('invalid', code, errors.map(({ detail }) => detail).join(' '), { errors });
}

function toErrorDetail(issue: Issue, prefix = ''): ErrorDetail {
  const segments = (issue.path ?? []).map(({ key }) =>
    typeof key === 'number' ? `[${key}]` : `.${truncateText(String(key))}`,
  );
  const parameter = (prefix + segments.join('')).replace(/^\./, '');
  // Reports the option of a union that matched furthest, as the likely intended one.
  const nestedIssue = issue.issues?.find(({ path, kind }) => path || kind === 'validation');
  if (nestedIssue && !issue.message) {
    return nestedIssue.path?.[0] === issue.path?.[0] && issue.path
      ? toErrorDetail(nestedIssue, prefix)
      : toErrorDetail(nestedIssue, parameter);
  }
  return { parameter, detail: `\`${parameter}\` ${describeIssue(issue)}` };
}

function describeIssue({ input, message, type, requirement, expected }: Issue): string {
  if (input === undefined) return 'is required.';
  const found = `is ${quoteValue(input)}`;
  if (message) return `${found}. ${message.replace(/\.?$/, '.')}`;
  if (type in CONSTRAINT_DESCRIPTIONS) return `${found}, but must ${CONSTRAINT_DESCRIPTIONS[type](requirement)}.`;
  if (!expected) return `${found}, which is not allowed.`;
  const options = [...new Set(expected.split(' | ').map((option) => option.replace(/^\(+|\)+$/g, '')))];
  const literals = options.filter((option) => option.startsWith('"')).map((option) => option.slice(1, -1));
  const nearestChoice = typeof input === 'string' && literals.length > 3 && findNearestName(input, literals);
  const suggestion = nearestChoice ? ` Did you mean "${nearestChoice}"?` : '';
  const allowed = options.map((option) => TYPE_DESCRIPTIONS[option] ?? option).join(options.length > 2 ? ', ' : ' or ');
  return `${found}, but must be ${options.length > 2 ? 'one of ' : ''}${allowed}.${suggestion}`;
}
