import type { Table, UnreadObserver } from '../../table/types.ts';
import { ColumnsHash } from './fingerprint.ts';
import type { LabelCounter } from './redaction/label-counter.ts';

/**
 * Wraps `table` so that the columns read are passed to `observers`, and their digest to `afterRead`. A table without
 * columns reads only parameters, which need no digest.
 */
export function observeTable(
  table: Table,
  observers: Pick<LabelCounter, 'add'>[],
  afterRead: (digest: unknown, unreadObserver?: UnreadObserver) => Promise<void>,
): Table {
  const createHash = () => (table.columnNames.length > 0 ? new ColumnsHash() : undefined);
  const overrides: Pick<Table, 'read' | 'scan' | 'readAll'> = {
    async read(roles, options) {
      const frame = await table.read(roles, options);
      const hash = createHash()?.add(frame.columns, frame.n);
      if (hash) await afterRead([frame.n, frame.nDropped, hash.finish()], options.observer);
      for (const observer of observers) observer.add(roles, frame.columns, frame.n);
      return frame;
    },
    async scan(roles, onBatch, unreadObserver) {
      const hash = createHash();
      await table.scan(
        roles,
        (batch) => {
          hash?.add(batch.columns, batch.n);
          for (const observer of observers) observer.add(roles, batch.columns, batch.n);
          onBatch(batch);
        },
        unreadObserver,
      );
      if (hash) await afterRead(hash.finish(), unreadObserver);
    },
    async readAll() {
      const rawTable = await table.readAll();
      await afterRead(rawTable);
      return rawTable;
    },
  };
  return new Proxy(table, {
    get(_, key) {
      const member = Reflect.get(Object.hasOwn(overrides, key) ? overrides : table, key);
      return typeof member === 'function' ? member.bind(table) : member;
    },
  });
}
