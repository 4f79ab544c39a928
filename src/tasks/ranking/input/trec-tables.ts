// The columns of `qrels` and `run`, under the names that trec_eval, ranx, BEIR, PyTerrier and ir_datasets give them.
import type { Context } from '../../../core/context.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import {
  DOCUMENT_COLUMN_NAMES,
  matchesName,
  QUERY_COLUMN_NAMES,
  RANK_COLUMN_NAMES,
  RELEVANCE_COLUMN_NAMES,
  RUN_SCORE_COLUMN_NAMES,
} from '../../../core/names/known-names.ts';
import { createAmbiguityError, createValidationError } from '../../../core/problem.ts';
import { isNumeral } from '../../../table/labels.ts';
import { createKeyRole, createRole } from '../../../table/roles.ts';
import type { ColumnSource, Table } from '../../../table/types.ts';
import type { ScoreOrder } from '../../score-order.ts';
import type { Model, Request } from '../schema.ts';

export const TREC_COLUMNS = {
  qrels: { columns: ['query', 'iteration', 'doc', 'relevance'], nested: ['query', 'doc', 'relevance'] },
  run: { columns: ['query', 'iteration', 'doc', 'rank', 'score', 'tag'], nested: ['query', 'doc', 'score'] },
} as const;

const NAMES = {
  query: QUERY_COLUMN_NAMES,
  doc: DOCUMENT_COLUMN_NAMES,
  y_true: RELEVANCE_COLUMN_NAMES,
  y_score: RUN_SCORE_COLUMN_NAMES,
};

function hasColumns(table: Table, source: ColumnSource | undefined): source is ColumnSource {
  const names = typeof source === 'string' && !table.has(source) ? source.split(',') : [source].flat();
  return names.every((name) => typeof name === 'string' && table.has(name));
}

/** Finds the columns of one table. What the request names is used wherever a table has it. */
export function createColumnFinder(table: Table, tableName: string, { assumed }: Context) {
  return (parameter: keyof typeof NAMES, named: ColumnSource | undefined): ColumnSource => {
    if (hasColumns(table, named)) return named;
    const [found] = NAMES[parameter].flatMap((name) => table.columnNames.filter((each) => matchesName(each, [name])));
    if (found === undefined && tableName !== 'data' && table.columnNames.some(isNumeral)) {
      const { columns } = tableName === 'qrels' ? TREC_COLUMNS.qrels : TREC_COLUMNS.run;
      const detail = `\`${tableName}\` begins with ${formatList(table.columnNames)}. Add a header, or send TREC's ${columns.length} fields on each line, unquoted and separated by spaces or tabs: ${columns.join(', ')}.`;
      throw createValidationError('invalid_table', detail, { parameter: tableName });
    }
    const isValue = parameter === 'y_true' || parameter === 'y_score';
    if (found === undefined || (isValue && named !== undefined)) {
      const detail = `Set \`${parameter}\` to a column of \`${tableName}\`, which has ${formatList(table.columnNames)}.`;
      throw createValidationError(named === undefined ? 'missing_parameter' : 'unknown_column', detail, { parameter });
    }
    const isStandard = [...TREC_COLUMNS.qrels.nested, ...TREC_COLUMNS.run.nested].some((name) => name === found);
    if (named === undefined && !isStandard)
      assumed.add(parameter, found, `\`${tableName}\` has a column of this name.`);
    return found;
  };
}

export function createJudgmentRoles(table: Table, request: Request, context: Context) {
  const find = createColumnFinder(table, 'qrels', context);
  // A two-column table lists the relevant query-document pairs.
  const arePairs = table.columnNames.length === 2 && request.y_true === undefined;
  return {
    query: createKeyRole('qrels', find('query', request.query), 'id'),
    doc: createRole('qrels', find('doc', request.doc), 'hashedId'),
    value: createRole('qrels', arePairs ? undefined : find('y_true', request.y_true), 'number'),
  };
}

/** The order that the column `rank` shows in the first rows, if the run has one and all steps agree. */
function findOrderByRank(table: Table, query: ColumnSource, score: ColumnSource): ScoreOrder | undefined {
  if (typeof query !== 'string' || typeof score !== 'string' || !table.has(query) || !table.has('rank'))
    return undefined;
  const [queries, ranks, scores] = [query, 'rank', score].map((name) => table.sample(name));
  const getSign = (values: unknown[], row: number) => Math.sign(Number(values[row]) - Number(values[row - 1]));
  const steps = queries.flatMap((queryId, row) =>
    queryId === queries[row - 1] ? getSign(ranks, row) * getSign(scores, row) : [],
  );
  if (steps.includes(-1) === steps.includes(1)) return undefined;
  return steps.includes(1) ? 'ascending' : 'descending';
}

/** The run's order, where the request or its column `rank` gives one. */
function resolveOrder(
  table: Table,
  parameter: string,
  query: ColumnSource,
  score: ColumnSource,
  model: Model,
  { assumed }: Context,
) {
  if (model.score_order) return model.score_order;
  if (typeof score === 'string' && matchesName(score, RANK_COLUMN_NAMES)) {
    assumed.add('score_order', 'ascending', `\`${parameter}\` goes by its column of ranks.`);
    return 'ascending';
  }
  const order = findOrderByRank(table, query, score);
  if (order !== 'ascending') return order;
  // Naming the run's own score column says that it is to be followed, as trec_eval does.
  if (typeof model.y_score === 'string' && matchesName(model.y_score, RUN_SCORE_COLUMN_NAMES)) return 'descending';
  const detail = `In \`${parameter}\`, ${quoteValue(score)} rises with the rank, as a distance does. Set \`score_order\` to "ascending" to follow the ranks, or to "descending" if higher scores come first.`;
  throw createAmbiguityError('ambiguous_order', detail, { parameter: 'score_order' }, ['ascending', 'descending']);
}

export function createResultRoles(table: Table, parameter: string, request: Request, model: Model, context: Context) {
  const find = createColumnFinder(table, parameter, context);
  const [query, score] = [find('query', request.query), find('y_score', model.y_score)];
  const order = resolveOrder(table, parameter, query, score, model, context);
  const roles = {
    query: createKeyRole(parameter, query, 'id'),
    doc: createRole(parameter, find('doc', request.doc), 'hashedId'),
    value: createRole(parameter, score, 'number'),
  };
  return { roles, order };
}
