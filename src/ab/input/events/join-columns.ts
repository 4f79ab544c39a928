// Resolves the columns that join events to exposures.
import type { Context } from '../../../core/context.ts';
import { formatList } from '../../../core/messages.ts';
import { createAmbiguityError } from '../../../core/problem.ts';
import { listUnreadColumns } from '../../../table/lookup/column-names.ts';
import { createRole } from '../../../table/roles.ts';
import type { Table } from '../../../table/types.ts';
import type { DesignRequest, JoinColumns } from '../../specification/specification.ts';
import { resolveTimeColumn } from '../time-column.ts';
import { findJoinKey } from './join-key.ts';

export interface EventTables {
  exposures: Table;
  events: Table;
}

function resolveUnit(tables: EventTables, request: DesignRequest, excluded: string[], { assumed }: Context): string {
  if (tables.exposures.has('unit') && tables.events.has('unit')) return 'unit';
  const { variant = 'variant' } = request;
  const { key, choices } = findJoinKey(tables, typeof variant === 'string' ? variant : undefined, excluded);
  if (key !== undefined) {
    assumed.add('unit', key, 'It is the one column of both tables whose values can be the ids of units.');
    return key;
  }
  const detail =
    choices.length > 0
      ? `Set \`unit\` to the column that holds the unit's id in both tables: one of ${formatList(choices)}.`
      : `The values show no column that holds the unit's id in both tables. If its names differ, rename it in one table; then set \`unit\` to it. The exposures have ${formatList(tables.exposures.columnNames)}, and the events ${formatList(tables.events.columnNames)}.`;
  throw createAmbiguityError('missing_parameter', detail, { parameter: 'unit' }, choices);
}

export function resolveJoinColumns(
  tables: EventTables,
  request: DesignRequest & { event_time?: string },
  context: Context,
): JoinColumns {
  const { exposures, events } = tables;
  const findTime = (table: Table, parameter: string, description: string) => {
    const names = listUnreadColumns(table.columnNames, { unit: createRole('unit', request.unit, 'id') });
    return resolveTimeColumn(table, names, parameter, description, context);
  };
  const time = request.time ?? findTime(exposures, 'time', 'the time of an exposure');
  const eventTime =
    request.event_time ?? (events.has(time) ? time : findTime(events, 'event_time', 'the time of an event'));
  return { unit: request.unit ?? resolveUnit(tables, request, [time, eventTime], context), time, eventTime };
}
