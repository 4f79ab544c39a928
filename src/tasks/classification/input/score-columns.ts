// Assigns score columns to classes when there is one column per class.
import type { Context } from '../../../core/context.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import { createAmbiguityError } from '../../../core/problem.ts';
import { buildContingencyTable, countCodes } from '../../../math/codes.ts';
import type { Label, Role } from '../../../table/types.ts';
import { findArgmaxClasses, isProbabilityMatrix } from './classifier-output.ts';
import { MIN_Z_SCORE, measureColumnOrder } from './column-evidence.ts';
import { findMisplacedHeader, matchColumnsByHeader, matchWholeHeaders } from './headers.ts';

export interface ScoreColumns {
  roles: readonly Role[];
  scores: readonly Float64Array[];
  truth: Int32Array;
  labels: readonly Label[];
  /** Whether the request lists `classes`. */
  areListed: boolean;
  /** Whether the true labels were sent as text. */
  areText: boolean;
}

/** The headers of columns that have them. */
export const listHeaders = (roles: readonly Role[]) =>
  roles.flatMap(({ source }) => (typeof source === 'string' ? source : []));

/**
 * Another column order, if each class has a distinct most frequent argmax column and that order is significantly more
 * accurate.
 */
function findBetterOrder({ scores, truth, labels: { length } }: ScoreColumns): number[] | undefined {
  const table = buildContingencyTable(
    { codes: truth, size: length },
    { codes: findArgmaxClasses(scores), size: length },
  );
  const [maxCounts, diagonalCounts] = [new Int32Array(length), new Int32Array(length)];
  const order = Array.from({ length }, (_, code) => code);
  countCodes(table).forEach((count, bin) => {
    const [code, column] = [table.first[bin], table.second[bin]];
    if (column === code) diagonalCounts[code] = count;
    if (count > maxCounts[code]) [maxCounts[code], order[code]] = [count, column];
  });
  if (new Set(order).size < length) return undefined;
  const moved = order.flatMap((column, code) => (column === code ? [] : code));
  const [gained, lost] = [maxCounts, diagonalCounts].map((counts) =>
    moved.reduce((total, code) => total + counts[code], 0),
  );
  return gained - lost > MIN_Z_SCORE * Math.sqrt(gained + lost) ? order : undefined;
}

const listClassesByColumn = (labels: readonly Label[], order: readonly number[]) =>
  labels.map((_, column) => labels[order.indexOf(column)]);

function createClassesRequiredError(
  { roles: [{ parameter }] }: ScoreColumns,
  cause: string,
  orders: (readonly Label[])[],
) {
  const examples = orders.map((order) => `[${formatList(order)}]`).join(' or ');
  const detail = `The columns of \`${parameter}\` ${cause}. List \`classes\` in the order of the columns, such as ${examples}.`;
  return createAmbiguityError('classes_required', detail, { parameter: 'classes' }, orders);
}

/** Without headers, columns are in the order of scikit-learn's `predict_proba`: that of the sorted labels. */
function assertSortedOrder(columns: ScoreColumns): void {
  const { labels, areText } = columns;
  const asText = labels.toSorted((a, b) => (String(a) < String(b) ? -1 : 1));
  const hasNumbers = labels.some((label) => /^-?\d/.test(String(label)));
  if (areText && hasNumbers && asText.some((label, code) => label !== labels[code])) {
    throw createClassesRequiredError(
      columns,
      'have no names, and the classes sort differently as text and as numbers',
      [asText, labels],
    );
  }
  const likelier = findBetterOrder(columns);
  if (!likelier) return;
  const cause = 'have no names, and do not fit the classes in sorted order';
  throw createClassesRequiredError(columns, cause, [listClassesByColumn(labels, likelier), labels]);
}

const isIdentity = (order: readonly number[]) => order.every((column, code) => column === code);

/** For headers that do not name every class. Only probabilities prove an order: other scores may be distances. */
function orderByValues(columns: ScoreColumns, headers: readonly string[], named: readonly number[]): number[] {
  const { scores, truth, labels, areListed } = columns;
  const columnEvidence = measureColumnOrder(scores, truth);
  const agreesWithHeaders = named.every((column, code) => column < 0 || column === columnEvidence?.order[code]);
  const proven =
    columnEvidence && agreesWithHeaders && isProbabilityMatrix(scores) && columnEvidence.isSignificant()
      ? columnEvidence.order
      : undefined;
  if (proven && (!areListed || scores.length > 2)) return proven;
  const likeliest = columnEvidence?.order ?? findBetterOrder(columns);
  const orders = [likeliest ? listClassesByColumn(labels, likeliest) : labels];
  if (!areListed) throw createClassesRequiredError(columns, `(${formatList(headers)}) do not name the classes`, orders);
  const misplaced = findMisplacedHeader(headers, labels);
  if (misplaced === undefined || (columnEvidence && isIdentity(columnEvidence.order))) return [...labels.keys()];
  if (proven) return proven;
  throw createClassesRequiredError(
    columns,
    `seem not to be in the order of \`classes\`, given the header ${quoteValue(misplaced)}`,
    orders,
  );
}

/** For headers that name the classes after a shared affix, which may invert them, as in `distance_cat` or `not_cat`. */
function verifyOrder(columns: ScoreColumns, headers: readonly string[], named: number[]): number[] {
  const { scores, truth, labels, areListed } = columns;
  const positions = [...labels.keys()];
  // With numeric `classes`, `p_0, p_1, ...` are treated as positions unless the values contradict it.
  if (areListed && isIdentity(matchColumnsByHeader(headers, positions)))
    return findBetterOrder(columns)?.join() === named.join() ? named : positions;
  if (!matchWholeHeaders(headers, labels).includes(-1)) return named;
  const columnEvidence = measureColumnOrder(scores, truth);
  if (!columnEvidence || columnEvidence.order.join() === named.join() || !columnEvidence.isSignificant()) return named;
  if (areListed) return isIdentity(columnEvidence.order) ? positions : named;
  const orders = [columnEvidence.order, named].map((order) => listClassesByColumn(labels, order));
  throw createClassesRequiredError(
    columns,
    `(${formatList(headers)}) fit other classes than their headers name`,
    orders,
  );
}

/** For each class, its column. */
export function resolveColumnOrder(columns: ScoreColumns, { assumed }: Context): number[] {
  const { roles, labels, areListed } = columns;
  const headers = listHeaders(roles);
  if (headers.length === 0) {
    if (!areListed) assertSortedOrder(columns);
    return [...labels.keys()];
  }
  const named = matchColumnsByHeader(headers, labels);
  const areUnnamed = named.includes(-1);
  const order = areUnnamed ? orderByValues(columns, headers, named) : verifyOrder(columns, headers, named);
  if (!isIdentity(order) || (areUnnamed && !areListed)) {
    const rule = areUnnamed ? 'in whose rows they are highest' : 'that their headers name';
    const reason = `Columns go to the classes ${rule}. This is the order of \`classes\`.`;
    assumed.add(
      roles[0].parameter,
      order.map((column) => headers[column]),
      reason,
    );
  }
  return order;
}
