// Maps request errors to form fields and formats their messages.

import { isRecord } from '../../../src/core/objects.ts';
import type { ErrorDetail } from '../../../src/core/problem.ts';
import { formatPath } from '../spec.ts';
import { formatValue } from './controls.ts';
import type { Field, FormBuilder } from './form-builder.ts';

/** `key` identifies the field of an error that the page detected itself. */
export type FieldError = ErrorDetail & { key?: string };

const MAX_CHOICE_COUNT = 12;

const getParameterName = ({ path }: Field) => path && formatPath(path);

/** Replaces the zero-based row index in the message with the file's line number. */
export function formatFieldError({ detail, row, line }: ErrorDetail): string {
  const plain = detail.replaceAll('`', '');
  if (line === undefined) return plain;
  const lineText = line.toLocaleString('en');
  const rest = plain.replace(` Row ${row} is on line ${lineText}.`, '');
  const withLine = rest.replace(
    new RegExp(`\\b([Rr])ow ${row}\\b`),
    (_, first) => `${first === 'R' ? 'L' : 'l'}ine ${lineText}`,
  );
  return withLine === rest ? `${rest} See line ${lineText}.` : withLine;
}

/** The fields that `choice` sets: the parameter's own field, or else one field for each of its parts. */
export function mapChoiceToFields(
  form: FormBuilder,
  { parameter = '', key }: FieldError,
  choice: unknown,
): [Field, unknown][] {
  const exactField = form.fields.find((field) => (key ? field.key === key : getParameterName(field) === parameter));
  if (exactField) return [[exactField, choice]];
  if (Array.isArray(choice)) {
    return choice.flatMap((item, i) => mapChoiceToFields(form, { parameter: `${parameter}[${i}]`, detail: '' }, item));
  }
  const parts = form.fields.filter((field) => field.key.startsWith(`${parameter}:`));
  const getMetricName = ({ key, group }: Field) => {
    const nameField = form.getField(`name:${group}`);
    return String(nameField?.value ?? nameField?.blank ?? key.slice(parameter.length + 1));
  };
  if (isRecord(choice)) {
    return parts
      .filter((field) => Object.hasOwn(choice, getMetricName(field)))
      .map((field) => [field, choice[getMetricName(field)]]);
  }
  // A single value for a per-metric option applies to the primary metric.
  const primary = form.getField('primary')?.value;
  const primaryField = parts.find((field) =>
    primary ? getMetricName(field) === primary : !form.getField(`guardrail:${field.group}`)?.value,
  );
  return primaryField ? [[primaryField, choice]] : [];
}

/** A button that resolves an error by setting fields. */
interface QuickFix {
  label: string;
  answers: [field: Pick<Field, 'key' | 'kind'>, value: unknown][];
}

/** A fix for each of the error's `choices`, and one for `independent_rows` if the message suggests it. */
export function listQuickFixes(form: FormBuilder, errorDetail: FieldError): QuickFix[] {
  const input = form.getField('input');
  const fixes = (errorDetail.choices ?? []).slice(0, MAX_CHOICE_COUNT).map((choice): QuickFix => {
    const label = `Use ${formatValue(choice)}`;
    // The field for `n` exists only when `input` is "summaries".
    if (errorDetail.parameter === 'n' && input?.value === 'rows')
      return {
        label: `${label} as the units of summaries`,
        answers: [
          [input, 'summaries'],
          [{ key: 'n', kind: 'one' }, choice],
        ],
      };
    return { label, answers: mapChoiceToFields(form, errorDetail, choice) };
  });
  const independence = form.getField('independent_rows');
  if (independence && errorDetail.detail.includes('`independent_rows` to true'))
    fixes.push({ label: 'The rows are independent', answers: [[independence, true]] });
  return fixes.filter(({ answers }) => answers.length > 0);
}

export function findErrorField(form: FormBuilder, errorDetail: FieldError): Field | undefined {
  const { parameter = '', column, detail, file, choices = [] } = errorDetail;
  const findByParameter = (name: string) => form.fields.find((field) => getParameterName(field) === name);
  const hasColumn = (field: Field) => column !== undefined && [field.value].flat().includes(column);
  const isFile = ({ kind, value }: Field) => kind.startsWith('file') && value !== undefined;
  return (
    mapChoiceToFields(form, errorDetail, choices[0])[0]?.[0] ??
    (parameter === 'n' ? form.getField('input') : undefined) ??
    form.fields.find(hasColumn) ??
    findByParameter(parameter.replace(/^models\[\d+\]\./, '')) ??
    form.fields.find(
      (field) => parameter !== '' && getParameterName(field)?.startsWith(parameter.replace(/\.\w+$/, '')),
    ) ??
    findByParameter(parameter.replace(/[.[].*/, '')) ??
    form.fields.find((field) => field.value === undefined && detail.includes(`\`${getParameterName(field)}\``)) ??
    (file !== undefined || errorDetail.line !== undefined ? form.fields.find(isFile) : undefined)
  );
}

/** Puts a likely mistake in `task` or `y_true` before the errors that it explains. */
export function prependLikelyCause(form: FormBuilder, errorDetails: FieldError[]): FieldError[] {
  const parameters = errorDetails.map(({ parameter = '' }) => parameter.replace(/[.[].*/, ''));
  const cause = form.likelyCauses.find(({ explains }) => parameters.some((parameter) => explains.includes(parameter)));
  // Errors with `choices` are kept, since one of them may be what the user intended.
  return cause
    ? [cause, ...errorDetails.filter(({ choices }) => cause.key !== 'task' && choices?.length)]
    : errorDetails;
}
