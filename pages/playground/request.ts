// The form's request and its multipart encoding.
import type { Path } from './spec.ts';

export interface RequestContents {
  parameters: Record<string, unknown>;
  files: [parameter: string, file: File][];
  charset?: string;
}

export interface Request extends RequestContents {
  endpoint: string;
}

export const SAVING_PARAMETERS = ['experiment', 'label', 'at', 'expires_in_days'];

export function setAtPath(root: object, path: Path, value: unknown): void {
  let parent = root as Record<string | number, unknown>;
  for (const [i, step] of path.entries()) {
    const child = i === path.length - 1 ? value : typeof path[i + 1] === 'number' ? [] : {};
    // Uses defineProperty because a key can be a variant's name, including `__proto__`.
    if (child === value || !Object.hasOwn(parent, step))
      Object.defineProperty(parent, step, { value: child, enumerable: true, configurable: true, writable: true });
    parent = parent[step] as typeof parent;
  }
}

/** A list is comma-separated where that is safe, and otherwise JSON. */
function formatFormValue(value: unknown): string {
  if (typeof value !== 'object') return String(value);
  const isPlain = Array.isArray(value) && value.every((item) => typeof item === 'string' && /^[\w.@-]+$/.test(item));
  return isPlain ? value.join(',') : JSON.stringify(value);
}

export const listFormFields = ({ parameters }: RequestContents) =>
  Object.entries(parameters).map(([name, value]): [string, string] => [name, formatFormValue(value)]);

/**
 * The browser's type is unreliable: Windows labels CSV as Excel. The server detects the format from the name and
 * content.
 */
export const getContentType = ({ charset }: RequestContents) =>
  `application/octet-stream${charset ? `; charset=${charset}` : ''}`;

/** The server streams only the last file of a large form, so the largest goes last. */
export function sortFilesBySize({ files }: RequestContents): RequestContents['files'] {
  const getMaxSize = (parameter: string) =>
    Math.max(...files.map(([name, file]) => (name === parameter ? file.size : 0)));
  return files.toSorted(([a], [b]) => getMaxSize(a) - getMaxSize(b));
}

export function buildFormData(contents: RequestContents): FormData {
  const form = new FormData();
  for (const [name, text] of listFormFields(contents)) form.append(name, text);
  for (const [name, file] of sortFilesBySize(contents))
    form.append(name, file.slice(0, file.size, getContentType(contents)), file.name);
  return form;
}
