// Reads pairwise battles: two models and the winner.
import type { Context } from '../../core/context.ts';
import { formatList, quoteValue } from '../../core/messages.ts';
import { FIRST_SIDE_NAMES, matchesName, SECOND_SIDE_NAMES, TIE_NAMES } from '../../core/names/known-names.ts';
import {
  createAmbiguityError,
  createMissingParameterError,
  createValidationError,
  type ErrorLocation,
} from '../../core/problem.ts';
import { allocateFloat64, allocateInt32 } from '../../core/resources/arena.ts';
import { buildDesign, createDesignRoles } from '../../metric-engine/input/read-design.ts';
import type { SamplingDesign } from '../../statistics/resampling/sampling-design.ts';
import { createRole, createRowLocator } from '../../table/roles.ts';
import type { ColumnSource, Label, LabelColumn, ReadOptions, Table } from '../../table/types.ts';
import { validateModelLevels } from '../contrasts.ts';

export const winnerEncodings = ['side', 'name'] as const;

export interface BattleChoice extends ReadOptions {
  a?: ColumnSource;
  b?: ColumnSource;
  winner?: ColumnSource;
  winner_is?: (typeof winnerEncodings)[number];
  count?: ColumnSource;
  group?: ColumnSource;
}

export interface Battles {
  names: Label[];
  a: Int32Array;
  b: Int32Array;
  /** What `a` scored: 1, 0.5 or 0. */
  outcome: Float64Array;
  design: SamplingDesign;
  nDropped: number;
}

const DEFAULT_COLUMNS = { a: FIRST_SIDE_NAMES, b: SECOND_SIDE_NAMES, winner: ['winner'] };

function resolveBattleColumn(
  parameter: keyof typeof DEFAULT_COLUMNS,
  choice: BattleChoice,
  table: Table,
  { assumed }: Context,
) {
  const specified = choice[parameter];
  if (specified !== undefined) return specified;
  const found = DEFAULT_COLUMNS[parameter].filter((name) => table.has(name));
  if (found.length !== 1) {
    const columns = table.columnNames.length > 0 ? ` The table has: ${formatList(table.columnNames, 20)}.` : '';
    const detail = `Give \`${parameter}\`: an array of values, or the name of a column.${columns}`;
    throw createMissingParameterError(parameter, detail);
  }
  assumed.add(parameter, found[0], 'A column has this name.');
  return found[0];
}

/** The score of `a` if `winner` exactly matches a tie name, a side's column or a known side name; otherwise NaN. */
function parseWinnerSide(winner: Label, headers: readonly ColumnSource[]): number {
  if (matchesName(winner, TIE_NAMES)) return 0.5;
  const [isFirst, isSecond] = headers.map((header) => typeof header === 'string' && matchesName(winner, [header]));
  if (isFirst !== isSecond) return Number(isFirst);
  // With `a` set to the column "model_b", the winner "b" could mean either side.
  const isSwapped = [SECOND_SIDE_NAMES, FIRST_SIDE_NAMES].some(
    (names, side) => typeof headers[side] === 'string' && matchesName(headers[side], names),
  );
  if (isSwapped) return Number.NaN;
  return matchesName(winner, FIRST_SIDE_NAMES) ? 1 : matchesName(winner, SECOND_SIDE_NAMES) ? 0 : Number.NaN;
}

/**
 * Models may also be named "a" and "b". Then the encoding that is valid for every row is used; if both are valid and
 * disagree, it throws.
 */
function parseOutcomes(
  { names, a, b }: Pick<Battles, 'names' | 'a' | 'b'>,
  winner: LabelColumn,
  headers: readonly ColumnSource[],
  encoding: BattleChoice['winner_is'],
  locateRow: (row: number) => ErrorLocation,
): Float64Array {
  const sides = winner.levels.map((word) => parseWinnerSide(word, headers));
  const codeByName = new Map(names.map((name, code) => [name, code]));
  const models = winner.levels.map((word) => codeByName.get(word) ?? -1);
  const read = (as: BattleChoice['winner_is']) => {
    const outcome = allocateFloat64(a.length);
    for (let row = 0; row < outcome.length; row++) {
      const [side, model] = [sides[winner.codes[row]], models[winner.codes[row]]];
      if (model < 0 || (as === 'side' && !Number.isNaN(side))) outcome[row] = side;
      else outcome[row] = model === a[row] ? 1 : model === b[row] ? 0 : Number.NaN;
    }
    return outcome;
  };
  let outcome = read(encoding);
  if (!encoding && models.some((model, level) => model >= 0 && !Number.isNaN(sides[level]))) {
    const bySide = read('side');
    if (outcome.includes(Number.NaN)) outcome = bySide;
    else if (!sides.includes(Number.NaN) && bySide.some((each, row) => each !== outcome[row])) {
      const detail = 'Model names coincide with the side names of a battle. Set `winner_is` to "side" or "name".';
      throw createAmbiguityError('ambiguous_winner', detail, { parameter: 'winner_is' }, winnerEncodings);
    }
  }
  const row = outcome.findIndex(Number.isNaN);
  if (row < 0) return outcome;
  const detail = `\`winner\` is ${quoteValue(winner.levels[winner.codes[row]])} in row ${locateRow(row).row}. It must be a or b, left or right, model_a or model_b, tie, or one of that row's two models.`;
  throw createValidationError('unknown_label', detail, locateRow(row));
}

export async function readBattles(choice: BattleChoice, table: Table, context: Context): Promise<Battles> {
  const [first, second, winner] = (['a', 'b', 'winner'] as const).map((parameter) =>
    createRole(parameter, resolveBattleColumn(parameter, choice, table, context), 'label'),
  );
  const roles = { first, second, winner, ...createDesignRoles(choice) };
  const { columns, n, nDropped, sourceRow } = await table.read(roles, choice);
  const names = [...new Set([...columns.first.levels, ...columns.second.levels])];
  validateModelLevels(names, 'a', context.limits, 'ratedModels');
  const [a, b] = [columns.first, columns.second].map(({ codes, levels }) => {
    const [indices, modelCodes] = [levels.map((level) => names.indexOf(level)), allocateInt32(n)];
    for (let row = 0; row < n; row++) modelCodes[row] = indices[codes[row]];
    return modelCodes;
  });
  const locate = createRowLocator(sourceRow);
  const headers = [first.source, second.source];
  const outcome = parseOutcomes({ names, a, b }, columns.winner, headers, choice.winner_is, (row) =>
    locate(winner, row),
  );
  return { names, a, b, outcome, design: buildDesign(n, roles, columns, locate), nDropped };
}
