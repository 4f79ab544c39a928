// pandas stores a period as its ordinal, such as 660 for 2025-01, and its frequency only in the file's metadata.
import { DAY } from '../../core/durations.ts';
import { isRecord } from '../../core/objects.ts';
import type { ColumnarFile, PageReader } from './columnar.ts';

const MONTHS = 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' ');
const WEEKDAYS = 'SUN MON TUE WED THU FRI SAT'.split(' ');
/** Before pandas 2.2 the frequencies were A, H, T and S. */
const MONTHS_BY_FREQUENCY = new Map(Object.entries({ Y: 12, A: 12, Q: 3, M: 1 }));
const MILLISECONDS_BY_FREQUENCY = new Map(
  Object.entries({ D: DAY, h: 3_600_000, H: 3_600_000, min: 60_000, T: 60_000, s: 1000, S: 1000 }),
);

type Converter = (ordinal: number) => Date | string;

/** A calendar month, quarter or year becomes the text that pandas prints; any other period becomes its start. */
function createConverter(dtype: string): Converter | undefined {
  const [, frequency = '', anchor = 'DEC'] = /^period\[\d*(\w+)(?:-(\w+))?\]$/.exec(dtype) ?? [];
  const milliseconds = MILLISECONDS_BY_FREQUENCY.get(frequency);
  if (milliseconds) return (ordinal) => new Date(ordinal * milliseconds);
  // The week with the ordinal 1 that ends on a Sunday begins 3 days before 1970.
  if (frequency === 'W') return (ordinal) => new Date((7 * (ordinal - 1) - 3 + WEEKDAYS.indexOf(anchor)) * DAY);
  const months = MONTHS_BY_FREQUENCY.get(frequency);
  if (!months) return undefined;
  return (ordinal) => {
    const start = new Date(Date.UTC(1970, ordinal * months - (11 - MONTHS.indexOf(anchor))));
    if (anchor !== 'DEC') return start;
    if (months === 3) return `${start.getUTCFullYear()}Q${start.getUTCMonth() / 3 + 1}`;
    return start.toISOString().slice(0, months === 1 ? 7 : 4);
  };
}

const convertPages = (pages: PageReader, convert: Converter): PageReader =>
  function* (reserve) {
    const convertValue = (value: unknown) => (value === null || value === undefined ? null : convert(Number(value)));
    for (const page of Iterator.from(pages(reserve))) {
      yield { length: page.length, slice: (start, end) => Array.from(page.slice(start, end), convertValue) };
    }
  };

/** `metadata` is the JSON under the file's key "pandas". Without it no column changes. */
export function convertPeriodColumns(columns: ColumnarFile['columns'], metadata?: string): ColumnarFile['columns'] {
  if (!metadata?.includes('"period[')) return columns;
  const descriptions: unknown[] = JSON.parse(metadata).columns;
  const dtypes = new Map(descriptions.filter(isRecord).map((column) => [column.field_name, String(column.numpy_type)]));
  return columns.map((column) => {
    const convert = createConverter(dtypes.get(column.name) ?? '');
    return convert ? { ...column, pages: convertPages(column.pages, convert) } : column;
  });
}
