import { type Cause, CODES } from '../../../src/core/codes.ts';
import { STATUSES } from '../../../src/server/responses/problem-details.ts';
import { formatMarkdownTable } from './markdown.ts';

/** For docs/reference/errors.md. */
export const formatErrorCodeTable = () =>
  formatMarkdownTable(
    ['status', 'codes'],
    Object.entries(CODES).map(([cause, codes]) => [
      String(STATUSES[cause as Cause][0]),
      codes.map((code) => `\`${code}\``).join(', '),
    ]),
  );
