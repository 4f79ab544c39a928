// Prints valibot schemas as TypeScript types, with their descriptions as doc comments.
import * as v from 'valibot';
import { getBulkKind, type SchemaShape, unwrapSchema } from '../../../src/operations/runtime/parameters/shape.ts';

export interface Member {
  name: string;
  type: string;
  isOptional: boolean;
  description?: string;
}

export interface PrintOptions {
  /** A request accepts read-only and typed arrays, and documents its defaults. */
  isRequest: boolean;
  /** The schema to print for an entry of an object, or undefined to omit the entry. */
  resolveEntry?(name: string, schema: SchemaShape): SchemaShape | undefined;
  /** The name to print in place of a schema's definition. `entryName` is that of the enclosing entry. */
  findAlias?(schema: SchemaShape, entryName: string): string | undefined;
}

const BULK_TYPES: Record<string, string> = {
  column: 'Column',
  columns: 'Column',
  table: 'Table',
  side: 'Column | Table',
};

export const formatLiteral = (value: unknown) => (typeof value === 'string' ? `'${value}'` : String(value));
export const indentLines = (text: string) => text.replace(/^(?=.)/gm, '  ');

/** A long union has one line for each alternative. */
export function formatUnion(types: readonly string[]): string {
  const distinct = [...new Set(types)];
  if (distinct.length > 8) return indentLines(distinct.map((type) => `\n| ${type}`).join(''));
  return distinct.join(' | ') || 'never';
}

export function formatDocComment(description = ''): string {
  if (!description.includes('\n')) return description && `/** ${description} */\n`;
  return `/**\n${description.replace(/^/gm, ' * ')}\n */\n`;
}

export const formatMember = ({ name, type, isOptional, description }: Member) =>
  `${formatDocComment(description)}${name}${isOptional ? '?' : ''}: ${type};`;

export const formatObject = (members: readonly Member[]) =>
  members.length === 0 ? 'Record<string, never>' : `{\n${indentLines(members.map(formatMember).join('\n'))}\n}`;

export function listMembers(entries: object, options: PrintOptions): Member[] {
  return Object.entries(entries).flatMap(([name, declared]: [string, SchemaShape]) => {
    const schema = options.resolveEntry ? options.resolveEntry(name, declared) : declared;
    if (!schema) return [];
    const isOptional = schema.type === 'optional';
    const defaultValue = options.isRequest ? v.getDefault(schema as v.GenericSchema) : undefined;
    const description = [
      v.getDescription(schema as v.GenericSchema) ?? v.getDescription((schema.wrapped ?? schema) as v.GenericSchema),
      defaultValue !== undefined && `@default ${JSON.stringify(defaultValue)}`,
    ];
    // With `exactOptionalPropertyTypes`, a caller may still pass undefined.
    const type = formatType(schema, options, name) + (isOptional && options.isRequest ? ' | undefined' : '');
    return { name, type, isOptional, description: description.filter(Boolean).join('\n') };
  });
}

function acceptsNumber(schema: SchemaShape): boolean {
  const { type, options } = unwrapSchema(schema);
  return type === 'number' || (type === 'union' && (options as SchemaShape[]).some(acceptsNumber));
}

export function formatType(schema: SchemaShape, options: PrintOptions, entryName = ''): string {
  const formatChild = (child: unknown) => formatType(child as SchemaShape, options, entryName);
  const alias = options.findAlias?.(schema, entryName);
  if (alias) return alias;
  switch (schema.type) {
    case 'string':
    case 'number':
    case 'boolean':
    case 'unknown':
      return schema.type;
    case 'literal':
      return formatLiteral(schema.literal);
    case 'picklist':
      return formatUnion((schema.options ?? []).map(formatLiteral));
    case 'union':
    case 'variant':
      return formatUnion((schema.options ?? []).map(formatChild));
    case 'optional':
      return formatChild(schema.wrapped);
    case 'nullable':
      return `${formatChild(schema.wrapped)} | null`;
    case 'array': {
      const item = formatChild(schema.item);
      if (!options.isRequest) return `Array<${item}>`;
      return `ReadonlyArray<${item}>${acceptsNumber(schema.item as SchemaShape) ? ' | NumericArray' : ''}`;
    }
    case 'record':
      return `Record<string, ${formatChild(schema.value)}>`;
    case 'loose_object':
      return options.isRequest ? 'object' : 'Record<string, unknown>';
    case 'object':
    case 'strict_object':
      return formatObject(listMembers(schema.entries ?? {}, options));
  }
  const bulkType = BULK_TYPES[getBulkKind(schema) ?? ''];
  if (!bulkType)
    throw new Error(`\`${entryName}\` has a schema of type ${schema.type}, which formatType cannot print.`);
  return bulkType;
}
