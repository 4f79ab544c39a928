// Collects the names of a run's input files and columns. A name that may be a data value or an id is omitted.
import { truncateText } from '../../../core/messages.ts';
import { isNumeral } from '../../../table/labels.ts';
import { getRoleColumnName } from '../../../table/roles.ts';
import type { Roles } from '../../../table/types.ts';
import type { LabelClassification } from './label-counter.ts';
import { containsIdentifier } from './label-rule.ts';

export interface SourceName {
  parameter: string;
  name: string;
}

const MAX_NAMES = 40;

export class SourceNameCollector {
  readonly #files: SourceName[];
  readonly #columns = new Map<string, SourceName>();
  readonly #labelColumnNames = new Set<string>();

  constructor(files: SourceName[]) {
    this.#files = files.map(({ parameter, name }) => ({ parameter, name: name.replace(/^.*[\\/]/, '') }));
  }

  add(roles: Roles): void {
    for (const role of Object.values(roles).flatMap((each) => each ?? [])) {
      const [name, parameter] = [getRoleColumnName(role), role.parameter.replace(/\[\d+\]/g, '')];
      if (name === undefined) continue;
      this.#columns.set(JSON.stringify([parameter, name]), { parameter, name });
      if (role.kind === 'label') this.#labelColumnNames.add(name);
    }
  }

  /** The names of the files, and of the columns that were read, dotted paths included. */
  listNames(): string[] {
    return [...this.#files, ...this.#columns.values()].map(({ name }) => name);
  }

  /** A headerless file's first row is read as its header, so if one name looks like data, all are omitted. */
  finish({ storable, withheld }: LabelClassification) {
    const isSensitive = (name: string) => isNumeral(name) || withheld.has(name) || containsIdentifier(name);
    const columns = [...this.#columns.values()];
    const isHeaderless =
      columns.some(({ name }) => isSensitive(name)) || [...this.#labelColumnNames].some((name) => storable.has(name));
    const files = this.#files.filter(
      ({ name }) => !containsIdentifier(name) && !isSensitive(name.replace(/\.\w+(\.gz)?$/, '')),
    );
    const truncateNames = (list: SourceName[]) =>
      list.slice(0, MAX_NAMES).map(({ parameter, name }) => ({ parameter, name: truncateText(name) }));
    return { files: truncateNames(files), columns: isHeaderless ? [] : truncateNames(columns) };
  }
}
