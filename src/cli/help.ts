// The command line's help, written from the operations' schemas.
import { parseArgs } from 'node:util';
import type { JsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import type { AnyOperation } from '../operations/runtime/operation.ts';
import { getParameterEntries } from '../operations/runtime/request.ts';
import { convertToJsonSchema } from '../server/openapi/json-schema.ts';
import { listRequestVariants } from '../server/openapi/request-variants.ts';
import {
  FORMATS,
  formatFlag,
  getCommandWords,
  getParameterShapes,
  isSwitch,
  listDatasetParameters,
} from './command.ts';

type Property = JsonSchema & { 'x-bulk'?: string };

const WIDTH = 100;
const MARGIN = 28;
const BULK_PLACEHOLDERS: Record<string, string> = {
  table: 'FILE',
  side: 'FILE|COLUMN',
  column: 'COLUMN',
  columns: 'COLUMNS',
};

const wrapText = (text: string, width: number) =>
  text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];

function formatEntry(term: string, text: string): string {
  const margin = `\n${' '.repeat(MARGIN)}`;
  const start = term.length < MARGIN - 3 ? `  ${term}`.padEnd(MARGIN) : `  ${term}${margin}`;
  return start + wrapText(text, WIDTH - MARGIN).join(margin);
}

/** The same text with the operation's parameters spelt as flags, for help and for errors. */
export function replaceParametersWithFlags(text: string, operation: AnyOperation): string {
  const shapes = getParameterShapes(operation);
  return text.replace(/`(\w+)(?:[:=] ?"?([\w.-]+)"?)?`/g, (match, name: string, value?: string) =>
    Object.hasOwn(shapes, name) ? [formatFlag(name), ...(value ? [value] : [])].join(' ') : match,
  );
}

/** The alternatives that a value, or each item of a list, may match. */
const flattenSchema = (schema: JsonSchema): JsonSchema[] => {
  const inner = [schema.anyOf ?? schema.oneOf ?? schema.items ?? []].flat() as JsonSchema[];
  return inner.length > 0 ? inner.flatMap(flattenSchema) : [schema];
};

function formatFlagEntry(name: string, property: Property, operation: AnyOperation, isRequired: boolean): string {
  const options = flattenSchema(property);
  const choices = [...new Set(options.flatMap((option) => option.enum ?? []))];
  const keys = [...new Set(options.flatMap((option) => Object.keys(option.properties ?? {})))];
  const isOnly = (...types: string[]) => options.every(({ type }) => types.includes(String(type)));
  const single = isOnly('object') ? 'JSON' : isOnly('number', 'integer') ? 'NUMBER' : 'NAME';
  const value =
    BULK_PLACEHOLDERS[property['x-bulk'] ?? ''] ??
    (property.type === 'array' && single !== 'JSON' ? `${single}S` : single);
  const flag = formatFlag(name);
  const term = isSwitch(getParameterShapes(operation)[name])
    ? `${flag}${property.default ? `, --no${flag.slice(1)}` : ''}`
    : `${flag} ${value}`;
  const sentences = [
    isRequired && 'Required.',
    name === 'fail'
      ? 'Exit with 1 when the result has not passed.'
      : replaceParametersWithFlags(property.description ?? '', operation),
    choices.length > 0 && `From: ${choices.join(', ')}.`,
    keys.length > 0 && `As JSON, with the keys: ${keys.join(', ')}.`,
    property.default !== undefined &&
      property.default !== false &&
      `Default: ${JSON.stringify(property.default).replaceAll('"', '')}.`,
  ];
  return formatEntry(term, sentences.filter(Boolean).join(' '));
}

const COMMON_FLAGS_HELP = [
  formatEntry('--format NAME', `From: ${FORMATS.join(', ')}. Default: text.`),
  formatEntry('--csv-table NAME', 'Write this table of the result as CSV, or `all` of them.'),
  formatEntry('--request FILE', "A JSON object of parameters, as in the API's body. Flags override it."),
  formatEntry('--reduce, --no-reduce', 'Have DuckDB pre-aggregate CSV or Parquet first. By default, from 50 MB.'),
  formatEntry('--quiet', 'Show no progress.'),
].join('\n');

/** The parameters whose choices or keys depend on the task or input. */
const VARIANT_SPECIFIC_VALUES = ['metrics', 'primary', 'models'];
const omitValues = ({ type, description }: Property): Property => ({ type, description });

/** The parameters of the task or input that `args` selects; without one, those common to all, and a hint. */
function selectParameters(operation: AnyOperation, args: string[]): { entries: v.ObjectEntries; hint?: string } {
  const entries = getParameterEntries(operation);
  const { selector, variants } = listRequestVariants(entries) ?? {};
  if (!selector || !variants) return { entries };
  const { values } = parseArgs({ args, options: { [selector]: { type: 'string' } }, strict: false });
  const [named, unnamed] = [variants.filter(({ value }) => value), variants.find(({ value }) => !value)];
  const selected = named.find(({ value }) => value === values[selector]);
  if (selected) return selected;
  const common = Object.entries(entries).filter(
    ([name]) => unnamed?.entries[name] ?? named.every((variant) => name in variant.entries),
  );
  const command = `holdout ${getCommandWords(operation).join(' ')} --${selector} NAME --help`;
  const hint = `These flags apply to every ${selector}. For the flags and metrics of one ${selector}, run\n\`${command}\`.`;
  return { entries: Object.fromEntries(common), hint };
}

export function formatOperationHelp(operation: AnyOperation, args: string[]): string {
  const { entries, hint } = selectParameters(operation, args);
  const { properties = {}, required = [] } = convertToJsonSchema(v.object(entries), 'input');
  const datasets = listDatasetParameters(getParameterShapes(operation)).map((dataset) => ` ${dataset.toUpperCase()}`);
  const files = datasets.join('') || ('data' in properties && !('events' in properties) ? ' FILE' : '');
  const flags = Object.entries(properties as Record<string, Property>)
    .filter(([name]) => name !== 'data')
    .map(([name, property]) => {
      const shown = hint && VARIANT_SPECIFIC_VALUES.includes(name) ? omitValues(property) : property;
      return formatFlagEntry(name, shown, operation, required.includes(name));
    });
  return `Usage: holdout ${getCommandWords(operation).join(' ')}${files} [flags]

${wrapText(replaceParametersWithFlags(operation.description, operation), WIDTH).join('\n')}

${flags.join('\n')}

${COMMON_FLAGS_HELP}
${hint ? `\n${hint}\n` : ''}`;
}

export const formatGeneralHelp = (operations: readonly AnyOperation[]) => `Usage: holdout COMMAND [FILE...] [flags]
       holdout COMMAND --help

${operations
  .map((operation) => formatEntry(getCommandWords(operation).join(' '), operation.summary))
  .sort()
  .join('\n')}

${COMMON_FLAGS_HELP}

It exits with 0, with 1 when --fail is given and the result has not passed, or with 2 for bad input.

With no command, \`holdout [--port N]\` serves the API and its pages on 127.0.0.1, with saved runs in
DATA_DIR and keys from API_KEYS. \`holdout serve --help\` says more.
`;
