// The steps that read a table: each column is parsed once, and an unreadable value is recorded.
import {
  listProfileColumns,
  type ReducibleSpecification,
  STATISTIC,
  splitNames,
} from '../../../ab/input/pre-aggregated/columns.ts';
import { DAY } from '../../../core/durations.ts';
import { formatNumberLiteral } from '../../dialects.ts';
import { type QueryBuilder, type Selection, type Step, selectColumns } from '../../query-builder.ts';
import type { Warehouse } from '../../reduction.ts';
import {
  classifyTime,
  filterFinite,
  isUnreadable,
  isUnreadableId,
  parseId,
  parseLabel,
  parseNumber,
  parseTime,
} from '../../values.ts';

type ValueKind = 'number' | 'time' | 'id';

/** Local times are converted in these years. */
const ZONE_RANGE = [Date.UTC(2000, 0, 1), Date.UTC(2050, 0, 1)];

/**
 * A local time in UTC, as `createZoneConverter` gives it. The offsets are literals, because engines differ in the hour
 * that a change of offset repeats. Outside `ZONE_RANGE` the value is `fallback`.
 */
function convertZone(localTime: string, timeZone: string, fallback: string): string {
  const [start, end] = ZONE_RANGE;
  const getOffset = (time: Temporal.ZonedDateTime) => time.offsetNanoseconds / 1e6;
  const branches: string[] = [];
  let current: Temporal.ZonedDateTime | null = Temporal.Instant.fromEpochMilliseconds(start - DAY).toZonedDateTimeISO(
    timeZone,
  );
  while (current && current.epochMilliseconds < end) {
    const next: Temporal.ZonedDateTime | null = current.getTimeZoneTransition('next');
    const limit = next ? next.epochMilliseconds + Math.max(getOffset(current), getOffset(next)) : end;
    branches.push(
      `WHEN ${localTime} < ${formatNumberLiteral(limit)} THEN ${localTime} - ${formatNumberLiteral(getOffset(current))}`,
    );
    current = next;
  }
  return `CASE WHEN ${localTime} < ${formatNumberLiteral(start)} THEN ${fallback} ${branches.join(' ')} ELSE ${fallback} END`;
}

/** Collects the columns that a query reads. The `read...` methods return expressions for `select`. */
export class SourceReader {
  readonly #warehouse: Warehouse;
  readonly #from: string;
  /** Aliases by expression. */
  readonly #aliases = new Map<string, string>();
  readonly #conversions: Selection = {};
  /** By alias, each column that can be unreadable. */
  readonly #checks = new Map<string, { kind: ValueKind; name: string }>();

  constructor(warehouse: Warehouse, table: string) {
    this.#warehouse = warehouse;
    this.#from = warehouse.from(table);
  }

  /** An expression of the table's own columns. */
  readExpression(expression: string): string {
    return this.#aliases.getOrInsert(expression, `holdout_source_${this.#aliases.size}`);
  }

  #readChecked(kind: ValueKind, name: string, expression: string): string {
    const alias = this.readExpression(expression);
    this.#checks.set(alias, { kind, name });
    return alias;
  }

  readNumber(name: string): string {
    const { dialect } = this.#warehouse;
    return this.#readChecked('number', name, parseNumber(dialect, dialect.identifier(name)));
  }

  /** The index in `TIME_FORMATS`, or null for a missing time. */
  readTimeFormat(name: string): string {
    const { dialect, isVerbatim } = this.#warehouse;
    return this.readExpression(classifyTime(dialect, dialect.identifier(name), isVerbatim));
  }

  readTime(name: string, timeZone?: string): string {
    const { dialect } = this.#warehouse;
    const alias = this.#readChecked('time', name, parseTime(dialect, dialect.identifier(name)));
    if (timeZone !== undefined) {
      const converted = convertZone(alias, timeZone, dialect.double("'Infinity'"));
      this.#conversions[alias] = `CASE WHEN ${this.readTimeFormat(name)} = 1 THEN ${converted} ELSE ${alias} END`;
    }
    return alias;
  }

  readLabel(name: string): string {
    const { dialect } = this.#warehouse;
    return this.readExpression(parseLabel(dialect, dialect.identifier(name)));
  }

  /** `source` is the request's `unit`, and `keys` has a name for each of its columns. */
  readIds(keys: readonly string[], source: unknown): Selection {
    const { dialect, isVerbatim } = this.#warehouse;
    const readId = (name: string) =>
      this.#readChecked('id', name, parseId(dialect, dialect.identifier(name), isVerbatim));
    return Object.fromEntries(splitNames(source).map((name, index) => [keys[index], readId(name)]));
  }

  /** `rawColumns` are identifiers of the table to pass through. */
  select(builder: QueryBuilder, selection: Selection, rawColumns: readonly string[] = []): Step {
    const expressions = Object.fromEntries(Array.from(this.#aliases, ([expression, alias]) => [alias, expression]));
    let parsed = builder.add({ ...expressions, ...selectColumns(rawColumns) }, this.#from, { large: true });
    if (Object.keys(this.#conversions).length > 0) parsed = builder.amend(parsed, this.#conversions);
    const { dialect } = this.#warehouse;
    const checks = [...this.#checks];
    const branches = checks.map(
      ([alias, { kind }], index) =>
        `WHEN ${kind === 'id' ? isUnreadableId(alias) : isUnreadable(dialect, alias)} THEN ${index}`,
    );
    const checked = builder.amend(parsed, {
      ...Object.fromEntries(
        checks.flatMap(([alias, { kind }]) => (kind === 'id' ? [] : [[alias, filterFinite(dialect, alias)]])),
      ),
      [STATISTIC.unreadable]: `CASE ${branches.join(' ')} END`,
    });
    return builder.add({ ...selection, ...selectColumns([STATISTIC.unreadable, ...rawColumns]) }, checked.name, {
      large: true,
    });
  }

  /** The text of `COLUMN.unreadable`, from a value of `STATISTIC.unreadable`. */
  describeUnreadable(index: string): string {
    const { string } = this.#warehouse.dialect;
    const branches = [...this.#checks.values()].map(
      ({ kind, name }, i) => `WHEN ${i} THEN ${string(`${kind}:${name}`)}`,
    );
    return `CASE ${index} ${branches.join(' ')} END`;
  }
}

/** The fields of `NumericProfile`, from which the reader finds a row of totals. */
export function readNumericProfiles(source: SourceReader, specification: ReducibleSpecification): Selection {
  const columns = listProfileColumns(specification).filter(({ isInMoments }) => !isInMoments);
  const selections = columns.map(({ name, sum, sumOfSquares, minimum, maximum }) => {
    const value = source.readNumber(name);
    return { [sum]: value, [sumOfSquares]: `${value} * ${value}`, [minimum]: value, [maximum]: value };
  });
  return Object.assign({}, ...selections);
}
