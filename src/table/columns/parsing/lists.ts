// Lists in text, as JSON, Python, numpy, R and PostgreSQL print them.

const BRACKETED = /^(?:\[(.*)\]|\{(.*)\}|c?\((.*)\)|(?:set|character)\(0?\))$/s;
const ITEM = /(?:np\.\w+\()?(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')\)?|np\.\w+\(([^)]*)\)|([^,\s][^,]*)/gs;
const QUOTED_OR_NUMBERS = /^c?.\s*(?:np\.|['"]|(?:-?\d[\d.,e\s+-]*)?.$)/;
/** The bins of pandas' and R's `cut`. */
const INTERVAL = /^\([^,]*,[^,]*\]$|^\[[\d.-]+,[\d.-]+\]$/;

function unescapeItem(text: string): string {
  const decodeEscape = (_: string, code?: string, plain?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : plain === 'n' ? '\n' : plain === 't' ? '\t' : (plain ?? '');
  return text.includes('\\') ? text.replace(/\\(?:u([\da-f]{4})|(.))/gis, decodeEscape) : text;
}

/** The items of a bracketed list, or undefined if `text` is not one. */
export function parseBracketedList(text: string): string[] | undefined {
  const parts = BRACKETED.exec(text.trim());
  if (!parts) return undefined;
  const inside = (parts[1] ?? parts[2] ?? parts[3] ?? '').trim();
  // numpy puts only spaces between numbers.
  if (/^[\d.e\s+-]+$/.test(inside)) return inside.split(/\s+/);
  return Array.from(inside.matchAll(ITEM), ([, double, single, call, unquoted]) =>
    unescapeItem(double ?? single ?? (call ?? unquoted).trim()),
  );
}

/**
 * `parseBracketedList` where a single label is expected: it accepts only unambiguous lists. [CLS] and [0,10] are
 * labels.
 */
export const parseUnambiguousList = (text: string) =>
  QUOTED_OR_NUMBERS.test(text) && !INTERVAL.test(text) ? parseBracketedList(text) : undefined;
