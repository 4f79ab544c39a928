// Fields shared by several jobs.
import type { FieldOptions, FormBuilder } from '../form/form-builder.ts';
import { SAVING_PARAMETERS } from '../request.ts';

/** Changing one of these parses the files again. */
export const PARSING_PARAMETERS = ['sheet', 'records', 'quoting', 'header_row', 'repeated_headers'];
export const isParsingParameter = (key: string) => key === 'charset' || PARSING_PARAMETERS.includes(key);
const FILE_FORMAT_PARAMETERS = [...PARSING_PARAMETERS, 'decimal', 'date_order', 'date_origin'];
/** Intended for programs, or set by the report's buttons. */
const HIDDEN_PARAMETERS = ['fail', 'cells', 'csv_table'];
const CHARSETS = ['windows-1252', 'gb18030', 'shift_jis', 'utf-16'];

export const addColumnField = (form: FormBuilder, name: string, fieldOptions: FieldOptions = {}) =>
  form.addParameter(name, { suggestion: form.getSuggestedColumn(name), ...fieldOptions });

/** Adds fields for all remaining parameters, then for saving the run. */
export function addRemainingFields(
  form: FormBuilder,
  isIncluded: (name: string) => boolean = () => true,
  fieldOptions?: (name: string) => FieldOptions,
) {
  const hasFiles = form.fields.some(({ kind, value }) => kind.startsWith('file') && value);
  form.addRemaining(
    (name) =>
      ![...SAVING_PARAMETERS, ...FILE_FORMAT_PARAMETERS, ...HIDDEN_PARAMETERS].includes(name) && isIncluded(name),
    [],
    fieldOptions,
  );
  if (hasFiles) {
    const group = 'How the file is written';
    form.addChoice('charset', 'Encoding', CHARSETS, { blank: 'utf-8', collapsed: true, group });
    for (const name of FILE_FORMAT_PARAMETERS) form.addParameter(name, { collapsed: true, group });
  }
  if (form.addParameter('experiment', { blank: 'not saved', hint: undefined }))
    for (const name of SAVING_PARAMETERS.slice(1)) form.addParameter(name);
}
