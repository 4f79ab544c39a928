// Formats a table for display: rounds numbers, pairs bounds, and moves constant columns to notes.

import {
  formatAmount,
  formatBounds,
  formatCountedNoun,
  formatLevel,
  formatRounded,
  formatSignedPercentage,
  getIntervalDecimals,
  MISSING_TEXT,
} from '../core/number-format.ts';
import { getOwnValue, isRecord } from '../core/objects.ts';
import { limits } from '../core/resources/limits.ts';
import type { Display } from '../schema/primitives.ts';
import type { ResultTable, Row } from './result-tables.ts';
import { sanitizeText } from './text-formatting.ts';

export interface DisplayColumn {
  name: string;
  isNumeric: boolean;
  /** Its cells are verdicts or statuses, which HTML shows as badges. */
  isStatus?: boolean;
  cells: string[];
}

export interface DisplayTable {
  key: string;
  columns: DisplayColumn[];
  notes: string[];
  /** The columns are named by the caller. */
  isVerbatim?: boolean;
}

/** Returns the `display` that the result schema declares for a column. */
type DisplayLookup = (column: string) => Display | undefined;

const MAX_LIST_ITEMS = 8;

const isVerbatimDisplay = (display?: Display) => display === 'verbatim' || display === 'aside';

export function formatFieldValue(value: unknown, display?: Display): string {
  if (value === null || value === undefined) return MISSING_TEXT;
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') {
    const isShort = !Number.isInteger(value) && String(value).length < 7;
    return isVerbatimDisplay(display) || isShort ? String(value) : formatAmount(value);
  }
  if (!Array.isArray(value)) return sanitizeText(typeof value === 'string' ? value : JSON.stringify(value), 300);
  if (isRecord(value[0])) return formatCountedNoun(value.length, 'row');
  const items = value.slice(0, MAX_LIST_ITEMS).map((item) => sanitizeText(String(item), 40));
  return items.join(', ') + (value.length > MAX_LIST_ITEMS ? `, … (${formatAmount(value.length)})` : '');
}

/** `diff_lower` and `diff_upper` bound the estimate `diff`; plain `lower` and `upper` bound the row's estimate. */
function findBoundsPrefix(column: string, columns: string[], getDisplay: DisplayLookup): string | undefined {
  const [match, prefix = '', estimate] = column.match(/^((.+)_)?lower$/) ?? [];
  const hasEstimate = !estimate || getDisplay(estimate) === 'estimate' || getDisplay(estimate) === 'percentage';
  return match && hasEstimate && columns.includes(`${prefix}upper`) ? prefix : undefined;
}

function selectNumberFormatter(name: string, cells: unknown[], display?: Display): (value: number, row: Row) => string {
  if (isVerbatimDisplay(display)) return String;
  if (display === 'percentage') return formatSignedPercentage;
  if (display === 'p_value') return (p) => formatRounded(p, 4);
  if (display === 'estimate') {
    const getBound = (row: Row, side: string) => row[`${name}_${side}`] ?? row[side];
    return (value, row) => formatRounded(value, getIntervalDecimals(getBound(row, 'lower'), getBound(row, 'upper')));
  }
  const isCount = cells.every((cell) => typeof cell !== 'number' || Number.isInteger(cell));
  return isCount ? formatAmount : (value) => formatRounded(value);
}

function formatColumn(name: string, rows: readonly Row[], display?: Display): DisplayColumn {
  const values = rows.map((row) => getOwnValue(row, name));
  const format = selectNumberFormatter(name, values, display);
  return {
    name: sanitizeText(name, 40),
    isNumeric: !isVerbatimDisplay(display) && values.some((value) => typeof value === 'number'),
    isStatus: display === 'status',
    cells: values.map((value, i) => (typeof value === 'number' ? format(value, rows[i]) : formatFieldValue(value))),
  };
}

function formatIntervalColumn(prefix: string, rows: readonly Row[], title: string, display?: Display): DisplayColumn {
  const format = display === 'percentage' ? formatSignedPercentage : undefined;
  const formatCell = (row: Row) =>
    formatBounds(row[`${prefix}lower`] as number, row[`${prefix}upper`] as number, format);
  return { name: prefix.replace('_', ' ') + title, isNumeric: true, cells: rows.map(formatCell) };
}

/** Formats a column of the caller's table without interpreting its name or numbers. */
const formatVerbatimColumn = (name: string, rows: readonly Row[]): DisplayColumn => ({
  name: sanitizeText(name, 40),
  isNumeric: rows.every((row) => typeof getOwnValue(row, name) === 'number'),
  cells: rows.map((row) => sanitizeText(String(getOwnValue(row, name) ?? ''))),
});

/**
 * Omits upper bounds, which are paired with the lower ones, empty columns, and constant columns, which go to `notes`.
 */
function selectVisibleColumns(
  names: string[],
  rows: readonly Row[],
  notes: string[],
  getDisplay: DisplayLookup,
): string[] {
  const isEmpty = (name: string) => rows.every((row) => (getOwnValue(row, name) ?? null) === null);
  return names.filter((name, index) => {
    if (name.endsWith('upper') && findBoundsPrefix(name.replace(/upper$/, 'lower'), names, getDisplay) !== undefined)
      return false;
    if (isEmpty(name)) return name === 'value' || (name.endsWith('lower') && !isEmpty(name.replace(/lower$/, 'upper')));
    const first = getOwnValue(rows[0], name);
    const isCollapsible = index > 0 && getDisplay(name) === 'aside' && typeof first !== 'number';
    if (!isCollapsible || rows.some((row) => getOwnValue(row, name) !== first)) return true;
    notes.push(`${name}: ${formatFieldValue(first)}`);
    return false;
  });
}

export function formatDisplayTable(
  { key, isVerbatim, ...all }: ResultTable,
  getDisplay: DisplayLookup,
  confidence?: unknown,
): DisplayTable {
  const rows = all.rows.slice(0, limits.reportRows.max);
  const names = all.columns.slice(0, limits.reportColumns.max);
  const intervalName = typeof confidence === 'number' ? `${formatLevel(confidence)} interval` : 'interval';
  const notes: string[] = [];
  const columns = isVerbatim
    ? names.map((name) => formatVerbatimColumn(name, rows))
    : selectVisibleColumns(names, all.rows, notes, getDisplay).map((name) => {
        const prefix = findBoundsPrefix(name, names, getDisplay);
        return prefix === undefined
          ? formatColumn(name, rows, getDisplay(name))
          : formatIntervalColumn(prefix, rows, intervalName, getDisplay(prefix.slice(0, -1)));
      });
  for (const [displayed, dimension] of [
    [rows.length, 'rows'],
    [names.length, 'columns'],
  ] as const) {
    const { length } = all[dimension];
    if (displayed < length)
      notes.push(`the first ${displayed} of ${formatAmount(length)} ${dimension}; JSON has them all`);
  }
  return { key, columns, notes, isVerbatim };
}

/** Formats a table whose cells are already text. Columns that look numeric are right-aligned. */
export function formatTextTable(grid: ResultTable, getDisplay: DisplayLookup): DisplayTable {
  const display = formatDisplayTable({ ...grid, isVerbatim: true }, getDisplay);
  const looksNumeric = (cell: string) => /^$|^[[<>–+-]|^\d[\d,.]*%?( |$)/.test(cell);
  const columns = display.columns.map((column, index) => ({
    ...column,
    isNumeric: index > 0 && column.cells.every(looksNumeric),
    isStatus: getDisplay(column.name) === 'status',
  }));
  return { ...display, columns, isVerbatim: false };
}

/** Splits a table wider than `maxWidth` into blocks, each of which repeats the key columns. */
export function splitWideTable(
  columns: DisplayColumn[],
  measureWidth: (column: DisplayColumn) => number,
  maxWidth: number,
): DisplayColumn[][] {
  const widths = new Map(columns.map((column) => [column, measureWidth(column)]));
  const keyColumns = columns.filter(({ isNumeric }, index) => index === 0 || (index < 4 && !isNumeric));
  const blocks: DisplayColumn[][] = [[]];
  for (const column of columns) {
    const block = blocks[blocks.length - 1];
    const width = [...block, column].reduce((sum, each) => sum + (widths.get(each) ?? 0), 0);
    if (width <= maxWidth || keyColumns.includes(column) || block.every((each) => keyColumns.includes(each)))
      block.push(column);
    else blocks.push([...keyColumns, column]);
  }
  return blocks;
}
