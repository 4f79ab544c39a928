// Parses a command line into an operation, its parameters and its files.
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { findNearestName, quoteValue } from '../core/messages.ts';
import { createValidationError } from '../core/problem.ts';
import { operations } from '../operations/index.ts';
import type { AnyOperation } from '../operations/runtime/operation.ts';
import { flattenUnion, getBulkKind, type SchemaShape } from '../operations/runtime/parameters/shape.ts';
import { getParameterEntries } from '../operations/runtime/request.ts';
import { validateCsvTable } from '../report/render.ts';

export const FORMATS = ['text', 'json', 'csv', 'html'] as const;

export interface Command {
  operation: AnyOperation;
  /** Parameters as text, as a query string has them. */
  fields: [string, string][];
  /** The files of each parameter. `-` is the standard input. */
  paths: Map<string, string[]>;
  /** A JSON file of further parameters. */
  request?: string;
  format: (typeof FORMATS)[number];
  /** Which table of the result is the CSV. */
  csvTable?: string;
  quiet: boolean;
  /** Whether DuckDB reduces the files. By default it does if they are large. */
  reduce?: boolean;
}

export const getCommandWords = ({ path }: AnyOperation) => path.split('/').slice(2);
export const formatFlag = (parameter: string) => `--${parameter.replaceAll('_', '-')}`;
export const getParameterShapes = (operation: AnyOperation) =>
  getParameterEntries(operation) as Record<string, SchemaShape>;
/** A switch is a boolean flag. A label also accepts true, but is not a switch. */
export function isSwitch(shape: SchemaShape): boolean {
  const types = flattenUnion(shape).map(({ type }) => type);
  return types.includes('boolean') && !types.includes('string');
}

/** The two datasets that a check compares, if the operation has them. */
export const listDatasetParameters = (shapes: Record<string, SchemaShape>) =>
  Object.keys(shapes).filter((name) => getBulkKind(shapes[name]) === 'side');

/** The operation whose path the arguments begin with; of `compare` and `compare scores`, the longer. */
export const findOperation = (args: string[]) =>
  operations
    .filter((operation) => getCommandWords(operation).every((word, i) => word === args[i]))
    .sort((a, b) => b.path.length - a.path.length)
    .at(0);

const CLI_VALUE_FLAGS = ['format', 'csv_table', 'request'];
const CLI_FLAGS = [...CLI_VALUE_FLAGS, 'quiet', 'reduce'];

function createUnknownFlagError(name: string, shapes: Record<string, SchemaShape>, operation: AnyOperation) {
  const suggestion = findNearestName(name, [...Object.keys(shapes), ...CLI_FLAGS]);
  const hint = suggestion
    ? `Did you mean ${formatFlag(suggestion)}?`
    : `\`holdout ${getCommandWords(operation).join(' ')} --help\` lists them.`;
  return createValidationError('unknown_parameter', `There is no flag ${formatFlag(name)}. ${hint}`);
}

/** Flags with their values, and the other arguments. A flag may be spelt with dashes or underscores. */
function splitArguments(args: string[], operation: AnyOperation) {
  const shapes = getParameterShapes(operation);
  const valueFlags = [...Object.keys(shapes).filter((name) => !isSwitch(shapes[name])), ...CLI_VALUE_FLAGS];
  const spellings = valueFlags.flatMap((name) => [name, formatFlag(name).slice(2)]);
  const options = Object.fromEntries(spellings.map((name) => [name, { type: 'string' as const }]));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const flags: [string, string][] = [];
  const positionals: string[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const [token, next] = [tokens[i], tokens[i + 1]];
    if (token.kind === 'positional') positionals.push(token.value);
    if (token.kind !== 'option') continue;
    const name = token.name.replaceAll('-', '_');
    const isKnown = (each: string) => Object.hasOwn(shapes, each) || CLI_FLAGS.includes(each);
    const negated = name.replace(/^no_/, '');
    if (!isKnown(name) && isKnown(negated) && !valueFlags.includes(negated)) flags.push([negated, 'false']);
    else if (!isKnown(name)) throw createUnknownFlagError(name, shapes, operation);
    else if (valueFlags.includes(name)) {
      const isAbsent = token.value === undefined || (!token.inlineValue && token.value.startsWith('--'));
      if (isAbsent) throw createValidationError('invalid_parameter', `${formatFlag(name)} needs a value.`);
      flags.push([name, token.value as string]);
    } else if (token.value === undefined && next?.kind === 'positional' && isSwitchValue(next.value, shapes[name])) {
      flags.push([name, next.value]);
      i++;
    } else flags.push([name, token.value ?? 'true']);
  }
  return { flags, positionals };
}

/** Whether the word after a switch is its value. Some take a name too, as in `--stratify country`. */
const isSwitchValue = (word: string, shape?: SchemaShape) =>
  /^(true|false)$/i.test(word) || (shape !== undefined && flattenUnion(shape).length > 1 && !isFile(word));

const isFile = (text: string) => text === '-' || existsSync(text);

export function parseCommand(operation: AnyOperation, args: string[]): Command {
  const shapes = getParameterShapes(operation);
  const { flags, positionals } = splitArguments(args.slice(getCommandWords(operation).length), operation);
  const fields: [string, string][] = [];
  const paths = new Map<string, string[]>();
  const addPath = (name: string, path: string) => paths.getOrInsert(name, []).push(path);

  const datasets = listDatasetParameters(shapes);
  for (const [i, path] of positionals.entries()) {
    if (!Object.hasOwn(shapes, 'data')) {
      throw createValidationError(
        'unknown_parameter',
        `This command takes only flags, so ${quoteValue(path)} is unexpected.`,
      );
    }
    addPath(positionals.length === datasets.length ? datasets[i] : 'data', path);
  }
  for (const [name, text] of flags.filter(([name]) => !CLI_FLAGS.includes(name))) {
    const kind = /^\s*[[{]/.test(text) ? undefined : getBulkKind(shapes[name]);
    // A dataset is a file, or else a column of the single table.
    if (
      kind === 'table' ||
      (kind === 'side' && (isFile(text) || (positionals.length === 0 && !flags.some(([other]) => other === 'data'))))
    )
      addPath(name, text);
    else fields.push([name, text]);
  }

  const {
    csv_table: csvTable,
    format: requestedFormat = csvTable ? 'csv' : 'text',
    request,
    quiet,
    reduce,
  } = Object.fromEntries(flags);
  const format = FORMATS.find((known) => known === requestedFormat);
  if (!format)
    throw createValidationError(
      'invalid_parameter',
      `--format is ${quoteValue(requestedFormat)}, but must be one of ${FORMATS.join(', ')}.`,
    );
  validateCsvTable(csvTable, format);
  return {
    csvTable,
    operation,
    fields,
    paths,
    request,
    format,
    quiet: quiet === 'true',
    reduce: reduce ? reduce === 'true' : undefined,
  };
}
