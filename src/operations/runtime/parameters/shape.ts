// Introspection of valibot schemas.

/** The fields of a valibot schema that describe its shape. */
export interface SchemaShape {
  type: string;
  wrapped?: SchemaShape;
  item?: SchemaShape;
  items?: SchemaShape[];
  value?: SchemaShape;
  entries?: Record<string, SchemaShape>;
  options?: readonly unknown[];
  literal?: unknown;
  key?: unknown;
  pipe?: readonly (SchemaShape & { metadata?: { bulk?: string } })[];
}

export const unwrapSchema = (shape: SchemaShape): SchemaShape => (shape.wrapped ? unwrapSchema(shape.wrapped) : shape);

export function getBulkKind(shape: SchemaShape): string | undefined {
  for (const step of [...(shape.pipe ?? []), ...(shape.wrapped ? [shape.wrapped] : [])] as NonNullable<
    SchemaShape['pipe']
  >) {
    const kind = step.metadata?.bulk ?? getBulkKind(step);
    if (kind) return kind;
  }
  return undefined;
}

/** The alternatives of a schema, unwrapped and with nested unions flattened. */
export function flattenUnion(shape: SchemaShape): SchemaShape[] {
  const inner = unwrapSchema(shape);
  return inner.type === 'union' ? (inner.options as SchemaShape[]).flatMap(flattenUnion) : [inner];
}

export const findBulkKind = (choices: SchemaShape[]) => choices.map(getBulkKind).find((kind) => kind !== undefined);

export const isList = ({ type }: SchemaShape) => type === 'array' || type.endsWith('tuple');
export const isObject = ({ type, entries }: SchemaShape) =>
  entries !== undefined || type === 'record' || type === 'variant';
export const isNullable = (shape: SchemaShape): boolean =>
  ['nullable', 'nullish', 'null'].includes(shape.type) || (shape.wrapped !== undefined && isNullable(shape.wrapped));

export function matchesShape({ type, options, literal }: SchemaShape, value: unknown): boolean {
  if (type === 'picklist') return options?.includes(value) ?? false;
  return type === 'literal' ? literal === value : type === typeof value || ['unknown', 'any', 'custom'].includes(type);
}
