export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

/** Never an inherited value: a caller's column may be called `constructor`. */
export const getOwnValue = (row: Record<string, unknown>, column: string) =>
  Object.hasOwn(row, column) ? row[column] : undefined;

export const getKeys = <Target extends object>(object: Target) => Object.keys(object) as (keyof Target & string)[];
