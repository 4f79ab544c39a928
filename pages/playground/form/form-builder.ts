// A job adds its fields in order and immediately gets each value: the user's, or else a suggestion. The fields make up
// the form and their values the request, so nothing hidden is sent and no parameter has two fields.

import { getParameterLabel } from '../../../src/report/parameter-labels.ts';
import type { Path, Schema, Spec } from '../spec.ts';
import { flattenUnions, formatPath, getSchemaAt, listPropertyNames } from '../spec.ts';
import type { Column, Suggestions, Upload } from './uploads.ts';

export interface Field {
  /** The key of its stored value. */
  key: string;
  /** Its path in the request. Without one, the value only affects other fields. */
  path?: Path;
  label: string;
  kind: 'one' | 'many' | 'text' | 'file' | 'files' | 'count';
  /** For a text field, autocomplete suggestions. */
  options: unknown[];
  /** The options are column names. A selection that a new file lacks is kept, so that the server rejects it. */
  selectsColumns?: boolean;
  /** The placeholder, which describes the default. */
  blank?: string;
  required?: boolean;
  hint?: string;
  /** The title of its fieldset. */
  group?: string;
  collapsed?: boolean;
  schema?: Schema;
  /** Undefined when blank. */
  value?: unknown;
}

export type FieldOptions = Partial<Omit<Field, 'value'>> & { suggestion?: unknown };

/** A likely mistake, inferred from the columns. It is shown if the server rejects a parameter in `explains`. */
export interface LikelyCause {
  key: string;
  detail: string;
  choices?: unknown[];
  explains: string[];
}

/** Null where the user has cleared a suggestion. */
export type FieldValues = Map<string, unknown>;

export interface Job {
  purpose: string;
  buildForm(form: FormBuilder): void;
}

/** Parameters that name a column, although their schemas say only that they are text. */
const COLUMN_PARAMETERS = [
  'covariate',
  'covariate_denominator',
  'denominator',
  'column',
  'duration',
  'event',
  'censored',
  'time',
  'event_time',
  'metric',
  'segment',
];

const isBlank = (value: unknown) => value === null || value === '' || (Array.isArray(value) && value.length === 0);

export class FormBuilder {
  readonly fields: Field[] = [];
  readonly likelyCauses: LikelyCause[] = [];
  /** Parameters that are sent without a field. */
  readonly fixed: [Path, unknown][] = [];
  /** At least one field in each list must have a value. */
  readonly anyOf: Field[][] = [];
  readonly spec: Spec;
  endpoint = '';
  /** The options of column fields. */
  columns: Column[] = [];
  /** The server's suggestions for the first file. */
  suggestions?: Suggestions;
  #diagnostics: Upload['diagnostics'];
  readonly #answers: FieldValues;
  readonly #uploads: Map<string, Upload>;

  constructor(spec: Spec, answers: FieldValues, uploads: Map<string, Upload>) {
    this.spec = spec;
    this.#answers = answers;
    this.#uploads = uploads;
  }

  get names(): string[] {
    return this.columns.map(({ name }) => name);
  }

  getColumn(name: unknown): Column | undefined {
    return this.columns.find((column) => column.name === name);
  }

  getSuggestedColumn(parameter: string): string | undefined {
    return this.suggestions?.columns[parameter];
  }

  /** The stored value of a field that may not have been added yet. */
  getStoredValue(key: string): unknown {
    return this.#answers.get(key) ?? undefined;
  }

  /** Adds a file field. Its columns become options of later column fields. */
  addFile(name: string, fieldOptions: FieldOptions = {}): Upload {
    const upload = this.#uploads.get(name) ?? { files: [], columns: [] };
    const label = getParameterLabel(name);
    const value = upload.files.length > 0 ? upload : undefined;
    this.fields.push({
      key: name,
      path: [name],
      label,
      kind: 'file',
      options: [],
      required: true,
      ...fieldOptions,
      value,
    });
    this.columns = [...this.columns, ...upload.columns.filter((column) => !this.getColumn(column.name))];
    this.suggestions ??= upload.suggestions;
    this.#diagnostics ??= upload.diagnostics;
    return upload;
  }

  /** Adds a field for a parameter, with the control that matches its schema. */
  addParameter<Value = string>(pathOrName: string | Path, fieldOptions: FieldOptions = {}): Value | undefined {
    const path = [pathOrName].flat();
    const schema = getSchemaAt(this.spec.getRequestSchema(this.endpoint), path);
    const name = String(path.at(-1));
    const blank = schema?.default === undefined ? undefined : String(schema.default);
    const defaults = { key: formatPath(path), label: getParameterLabel(name), hint: schema?.description, blank };
    const choices = this.#diagnostics?.find(({ parameter }) => parameter === defaults.key)?.choices;
    const notice = choices && { hint: `The first rows suggest ${choices.join(' or ')}.`, collapsed: false };
    return this.#add({ ...defaults, ...this.#inferControl(name, schema), path, schema, ...fieldOptions, ...notice });
  }

  /** Adds a field that is not a request parameter. */
  addChoice<Value = string>(
    key: string,
    label: string,
    options: unknown[],
    fieldOptions: FieldOptions = {},
  ): Value | undefined {
    return this.#add({ key, label, kind: 'one', options, ...fieldOptions });
  }

  /** Adds the fields of each list item, then buttons to add and remove items. */
  addList(
    noun: string,
    minCount: number,
    addItem: (index: number, group: string) => void,
    fieldOptions: FieldOptions = {},
  ): void {
    const key = `items of ${this.endpoint} ${noun}`;
    const count = Math.max(minCount, Number(this.getStoredValue(key) ?? fieldOptions.suggestion ?? minCount));
    for (let index = 0; index < count; index++) addItem(index, `${getParameterLabel(noun)} ${index + 1}`);
    this.fields.push({ key, label: noun, kind: 'count', options: [minCount], ...fieldOptions, value: count });
  }

  getField(key: string): Field | undefined {
    return this.fields.find((field) => field.key === key);
  }

  /** Adds collapsed fields for the remaining parameters under `path` that pass `isIncluded`. */
  addRemaining(
    isIncluded: (name: string) => boolean,
    path: Path = [],
    fieldOptions: (name: string) => FieldOptions = () => ({}),
  ): void {
    const usedPaths = [
      ...this.fields.flatMap((field) => (field.path ? [field.path] : [])),
      ...this.fixed.map(([fixedPath]) => fixedPath),
    ];
    for (const name of listPropertyNames(this.spec.getRequestSchema(this.endpoint), path)) {
      const parameterPath = [...path, name];
      const schema = getSchemaAt(this.spec.getRequestSchema(this.endpoint), parameterPath);
      const isUsed = usedPaths.some((item) => parameterPath.every((step, i) => step === item[i]));
      const isTable = ['table', 'side'].includes(schema?.['x-bulk'] ?? '');
      if (!isUsed && !isTable && isIncluded(name))
        this.addParameter(parameterPath, { collapsed: true, ...fieldOptions(name) });
    }
  }

  #inferControl(name: string, schema?: Schema): Pick<Field, 'kind' | 'options' | 'selectsColumns'> {
    const shapes = flattenUnions(schema);
    const flags = shapes.some(({ type }) => type === 'boolean') ? [true, false] : [];
    const namesColumn = COLUMN_PARAMETERS.includes(name) && shapes[0].type === 'string' && !shapes[0].enum;
    if (namesColumn || shapes.some((shape) => shape['x-bulk']))
      return { kind: 'one', options: [...this.names, ...flags], selectsColumns: true };
    const enumValues = [...new Set(shapes.flatMap((shape) => shape.enum ?? []))];
    const isEnumerated = enumValues.length > 0 || shapes.every(({ type }) => type === 'boolean');
    return isEnumerated ? { kind: 'one', options: [...flags, ...enumValues] } : { kind: 'text', options: [] };
  }

  #add<Value>({
    suggestion,
    ...field
  }: FieldOptions & Pick<Field, 'key' | 'label' | 'kind' | 'options'>): Value | undefined {
    const provided = this.#answers.get(field.key);
    const isOffered = (value: unknown) => field.options.includes(value);
    const coerceValue = (value: unknown, allowsAny = false) => {
      if (value === undefined || isBlank(value) || field.kind === 'text') return value;
      if (field.kind === 'many') return [value].flat().filter((item) => allowsAny || isOffered(item));
      const single = Array.isArray(value) && value.length === 1 ? value[0] : value;
      return allowsAny || isOffered(single) ? single : undefined;
    };
    const userValue =
      field.required && provided === null && field.kind === 'one'
        ? undefined
        : coerceValue(provided, field.selectsColumns);
    const answer = userValue === undefined ? coerceValue(suggestion) : userValue;
    const value = isBlank(answer) ? undefined : answer;
    this.fields.push({ ...field, value });
    return value as Value | undefined;
  }
}
