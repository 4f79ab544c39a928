// The state of the selected job's form: values, uploads and errors. Values survive a change of job or file.

import { getErrorMessage, RequestError } from '../api.ts';
import type { Direction } from '../direction.ts';
import { createButton, createElement, getElement, setError } from '../dom.ts';
import { isParsingParameter, PARSING_PARAMETERS } from '../jobs/shared.ts';
import { type Request, SAVING_PARAMETERS } from '../request.ts';
import { getSchemaAt, type Spec } from '../spec.ts';
import { buildRequest } from './build-request.ts';
import { getFieldId } from './controls.ts';
import {
  type FieldError,
  findErrorField,
  formatFieldError,
  listQuickFixes,
  mapChoiceToFields,
  prependLikelyCause,
} from './field-errors.ts';
import { type Field, type FieldValues, FormBuilder, type Job } from './form-builder.ts';
import { Layout, showField } from './layout.ts';
import { fetchPreview, type Upload } from './uploads.ts';

const NO_ROWS = 'This file has no rows. It needs a line of column names, and data below that.';
/** Keys whose values carry over between jobs. */
const SHARED_KEYS = ['task', 'y_true', 'pos_label', 'charset', ...PARSING_PARAMETERS, ...SAVING_PARAMETERS];

/** The server's other suggestions depend on these columns. */
const ANCHOR_PARAMETERS = ['y_true', 'variant'];

const getExtension = (file?: File) => file?.name.replace(/^.*\./, '');

export interface Listeners {
  onChange(): void;
  /** Called after the user applies a quick fix. */
  onQuickFix(): void;
}

export class Form {
  readonly #spec: Spec;
  readonly #listeners: Listeners;
  readonly #uploads = new Map<string, Upload>();
  readonly #answersByJob = new Map<Job, FieldValues>();
  readonly #layout = new Layout((field, value) => this.#setValue(field, value));
  #job!: Job;
  #answers: FieldValues = new Map();
  #builder!: FormBuilder;
  /** Resolves when the columns of every file are known. */
  #pendingPreview: Promise<unknown> = Promise.resolve();
  #hasPreviewError = false;

  constructor(spec: Spec, listeners: Listeners) {
    this.#spec = spec;
    this.#listeners = listeners;
  }

  /** Each job keeps its own values. `initialValues` replaces those of all jobs, and clears the uploads. */
  show(job: Job, initialValues?: Record<string, unknown>): void {
    const answers = initialValues ? new Map(Object.entries(initialValues)) : (this.#answersByJob.get(job) ?? new Map());
    if (initialValues) {
      this.#answersByJob.clear();
      this.#uploads.clear();
    } else for (const key of SHARED_KEYS) answers.set(key, this.#answers.get(key));
    this.#answersByJob.set(job, answers);
    [this.#job, this.#answers] = [job, answers];
    this.#update();
    this.read();
  }

  /** Assigns `files` to the field `key`, or else to the first required file fields that are empty. */
  async drop(files: File[], key?: string): Promise<void> {
    const fields = this.#builder.fields.filter(({ kind }) => kind.startsWith('file'));
    const first = fields.findIndex((field) => (key ? field.key === key : !field.value && field.required));
    const remaining = [...files];
    for (const field of fields.slice(first >= 0 ? first : Math.max(0, fields.length - files.length))) {
      if (remaining.length > 0)
        this.#setValue(field, remaining.splice(0, field.kind === 'files' ? remaining.length : 1));
    }
    await this.#pendingPreview;
  }

  get acceptsFiles(): boolean {
    return this.#builder.fields.some(({ kind }) => kind.startsWith('file'));
  }

  /**
   * False if a file cannot be read; its field shows the error. Failed previews are retried, since a key may have been
   * entered.
   */
  async isReadable(): Promise<boolean> {
    await this.#pendingPreview;
    if (this.#hasPreviewError) await this.read();
    return !this.#hasPreviewError;
  }

  /** Fetches the columns of new files, and refreshes stale suggestions. */
  read(): Promise<unknown> {
    this.#pendingPreview = this.#pendingPreview.then(async () => {
      this.#hasPreviewError = false;
      for (const { key, value, kind } of this.#builder.fields) {
        const upload = value as Upload | undefined;
        if (!kind.startsWith('file') || !upload) continue;
        const isStale = () => upload.previewedWith !== JSON.stringify(this.#getAnchors());
        while (!this.#hasPreviewError && this.#uploads.get(key) === upload && isStale())
          await this.#previewUpload(key, upload);
      }
    });
    return this.#pendingPreview;
  }

  #getAnchors(): Record<string, unknown> {
    const answers = ANCHOR_PARAMETERS.map((name) => [name, [this.#builder.getStoredValue(name)].flat()[0]]);
    return Object.fromEntries(answers.filter(([, column]) => typeof column === 'string'));
  }

  async #previewUpload(key: string, upload: Upload): Promise<void> {
    const settings = PARSING_PARAMETERS.flatMap((name) =>
      this.#builder.getStoredValue(name) ? [[name, this.#builder.getStoredValue(name)]] : [],
    );
    // TREC files have no header, so the server identifies them by parameter name.
    const parameter = getSchemaAt(this.#spec.getRequestSchema('v1/columns'), [key]) ? key : 'data';
    const anchors = this.#getAnchors();
    try {
      const parameters = { ...Object.fromEntries(settings), ...anchors };
      const { columns, suggestions, diagnostics } = await fetchPreview(
        parameter,
        upload.files[0],
        parameters,
        this.#charset,
      );
      if (this.#uploads.get(key) !== upload) return;
      const isNewFile = upload.columns.length === 0;
      Object.assign(upload, { columns, suggestions, diagnostics, previewedWith: JSON.stringify(anchors) });
      if (isNewFile) this.#resetIfUnrelated(upload);
      this.#update();
    } catch (error) {
      if (this.#uploads.get(key) !== upload) return;
      this.#hasPreviewError = true;
      const { code = '', status = 0, errors = [] } = error instanceof RequestError ? error : {};
      const detail = code === 'no_rows' ? NO_ROWS : getErrorMessage(error);
      if (code === 'invalid_encoding') {
        const choices = this.#builder.getField('charset')?.options;
        this.showErrors([
          { key: 'charset', choices, detail: `The file is not ${this.#charset ?? 'UTF-8'} text. Choose its encoding.` },
        ]);
      } else if (status !== 401) {
        this.showErrors(
          PARSING_PARAMETERS.includes(errors[0]?.parameter ?? '')
            ? errors
            : [{ ...errors[0], key, detail, choices: [] }],
        );
      }
    }
  }

  /**
   * A file with mostly the same columns keeps the form's values. Any other resets all but the saving and parsing
   * options.
   */
  #resetIfUnrelated({ columns, previousColumns = [] }: Upload): void {
    const shared = previousColumns.filter(({ name }) => columns.some((column) => column.name === name));
    if (shared.length >= previousColumns.length / 2) return;
    for (const answers of this.#answersByJob.values()) {
      for (const key of answers.keys())
        if (!SAVING_PARAMETERS.includes(key) && !isParsingParameter(key)) answers.delete(key);
    }
  }

  get #charset() {
    return this.#builder.getStoredValue('charset') as string | undefined;
  }

  #setValue({ key, kind }: Pick<Field, 'key' | 'kind'>, value: unknown): void {
    const isFile = kind.startsWith('file');
    if (isFile) {
      const { files = [], columns = [], previousColumns } = this.#uploads.get(key) ?? {};
      // A wrong encoding corrupts names without an error, so `charset` is reset for a new file.
      if (files.length > 0 && this.#uploads.size === 1) this.#answers.delete('charset');
      const isOtherFormat = files.length > 0 && getExtension(files[0]) !== getExtension((value as File[])[0]);
      if (isOtherFormat) for (const name of PARSING_PARAMETERS) this.#answers.delete(name);
      this.#uploads.set(key, {
        files: value as File[],
        columns: [],
        previousColumns: columns.length > 0 ? columns : previousColumns,
      });
    } else this.#answers.set(key, value);
    if (isParsingParameter(key))
      for (const [name, { files }] of this.#uploads) this.#uploads.set(name, { files, columns: [] });
    this.#update();
    if (isFile || isParsingParameter(key) || ANCHOR_PARAMETERS.includes(key)) this.read();
  }

  #update(): void {
    this.clearErrors();
    this.#builder = new FormBuilder(this.#spec, this.#answers, this.#uploads);
    this.#job.buildForm(this.#builder);
    this.#layout.draw(this.#builder);
    this.#listeners.onChange();
  }

  /** Sets `better` for one metric, or for the request if metrics have no field of their own. */
  setDirection(metric: string, direction: Direction): void {
    const choice = this.#builder.getField('better') ? direction : { [metric]: direction };
    for (const [field, value] of mapChoiceToFields(this.#builder, { parameter: 'better', detail: '' }, choice))
      this.#setValue(field, value);
  }

  /** Throws a `RequestError` if a field is missing or invalid. */
  request(): Request {
    return buildRequest(this.#builder, this.#charset);
  }

  /** Shows each error at its field and focuses the first. Returns whether every error has a field. */
  showErrors(errorDetails: FieldError[]): boolean {
    const errorsByKey = Map.groupBy(
      prependLikelyCause(this.#builder, errorDetails),
      (errorDetail) => findErrorField(this.#builder, errorDetail)?.key,
    );
    for (const [key, fieldErrors] of [...errorsByKey].reverse()) {
      if (key === undefined) continue;
      setError(getFieldId(key), fieldErrors.map(formatFieldError).join(' '));
      getElement(`${getFieldId(key)}-error`).append(
        ...fieldErrors.flatMap((errorDetail) => this.#renderQuickFixes(errorDetail)),
      );
      showField(key);
    }
    return !errorsByKey.has(undefined);
  }

  #renderQuickFixes(errorDetail: FieldError): HTMLElement[] {
    const buttons = listQuickFixes(this.#builder, errorDetail).map(({ label, answers }) =>
      createButton(label, () => {
        for (const [field, value] of answers) this.#setValue(field, value);
        showField(answers[0][0].key);
        if (!isParsingParameter(answers[0][0].key)) this.#listeners.onQuickFix();
      }),
    );
    return buttons.length > 0 ? [createElement('div', { className: 'row small' }, ...buttons)] : [];
  }

  clearErrors(): void {
    for (const error of getElement('request').querySelectorAll('.error:not(:empty)'))
      setError(error.id.replace(/-error$/, ''));
  }
}
