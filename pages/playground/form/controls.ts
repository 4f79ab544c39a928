// Renders a field as a labeled control with an error element.
import { createButton, createElement } from '../dom.ts';
import type { Field } from './form-builder.ts';
import { formatFileSize, type Upload } from './uploads.ts';

export interface Control {
  container: HTMLElement;
  /** Updates the control to the field's current value. */
  show(field: Field, sample?: string): void;
}

/** For a file field, `value` is the list of files. */
type OnAnswer = (value: unknown) => void;
type Input = { input: HTMLElement; extra?: HTMLElement; show(field: Field): void };

/** A valid element id that is unique to `key`. */
export const getFieldId = (key: string) =>
  `field-${key.replace(/[^\w]/g, (character) => `-${character.charCodeAt(0)}-`)}`;

export function formatValue(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map(formatValue).join(', ');
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  return Object.entries(value)
    .map(([name, item]) => `${name}: ${formatValue(item)}`)
    .join(', ');
}

/** The field's options, plus any selected value that the current file lacks. */
export const listOptions = ({ options, value, kind }: Field) =>
  kind === 'one' || kind === 'many'
    ? [...new Set([...options, ...(kind === 'one' ? [value ?? []] : [value ?? []].flat())])].filter(
        (item) => !Array.isArray(item) || item.length > 0,
      )
    : options;

const formatOption = (field: Field, option: unknown) =>
  formatValue(option) + (typeof option === 'string' && !field.options.includes(option) ? ' (not in this file)' : '');

/** The selected values are reported in option order. */
function createCheckboxes(field: Field, id: string, onAnswer: OnAnswer): Input {
  const options = listOptions(field);
  const oninput = () => onAnswer(options.filter((_, i) => checkboxes[i].checked));
  const checkboxes: HTMLInputElement[] = options.map((option) =>
    createElement('input', { type: 'checkbox', value: formatValue(option), oninput }),
  );
  const labels = checkboxes.map((checkbox, i) => createElement('label', {}, checkbox, formatOption(field, options[i])));
  return {
    input: createElement('div', { id, className: 'ticks' }, ...labels),
    show({ value = [] }) {
      for (const [i, checkbox] of checkboxes.entries()) checkbox.checked = (value as unknown[]).includes(options[i]);
    },
  };
}

function createSelect(field: Field, id: string, onAnswer: OnAnswer): Input {
  const options = listOptions(field);
  const blank = field.required ? 'Choose…' : `(${field.blank ?? (field.selectsColumns ? 'none' : 'default')})`;
  const input = createElement(
    'select',
    { id, oninput: () => onAnswer(options[input.selectedIndex - 1] ?? null) },
    createElement('option', { value: '', disabled: field.required, hidden: field.required }, blank),
    ...options.map((option) => createElement('option', { value: formatValue(option) }, formatOption(field, option))),
  ) as HTMLSelectElement;
  return { input, show: ({ value }) => Object.assign(input, { selectedIndex: options.indexOf(value) + 1 }) };
}

function createTextInput(field: Field, id: string, onAnswer: OnAnswer): Input {
  const input = createElement('input', {
    id,
    type: 'text',
    placeholder: field.blank ?? '',
    spellcheck: false,
    autocapitalize: 'off',
  });
  input.oninput = () => onAnswer(input.value.trim());
  const extra = createElement(
    'datalist',
    { id: `${id}-list` },
    ...field.options.map((value) => createElement('option', { value: formatValue(value) })),
  );
  if (field.options.length > 0) input.setAttribute('list', extra.id);
  return {
    input,
    extra,
    show({ value }) {
      const text = typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
      if (input.value.trim() !== text) input.value = text;
    },
  };
}

function createFileInput(field: Field, id: string, onAnswer: OnAnswer): Input {
  const input = createElement('input', { id, type: 'file', multiple: field.kind === 'files' });
  input.onchange = () => {
    if (input.files?.length) onAnswer([...input.files]);
    // Reset so that selecting the same file again, after editing it, fires a change event.
    input.value = '';
  };
  const [name, details] = [createElement('b'), createElement('span', { className: 'hint' })];
  const extraInput = createElement('input', { type: 'file', multiple: true });
  const add = createButton('Add a file', () => extraInput.click());
  const remove = createButton('Remove', () => {
    onAnswer([]);
    input.focus();
  });
  const dropZone = createElement('div', { className: 'drop' }, name, details, input);
  dropZone.dataset.key = field.key;
  return {
    input: dropZone,
    extra: createElement('div', { className: 'row small' }, add, remove),
    show({ value }) {
      const { files = [], columns = [] } = (value ?? {}) as Partial<Upload>;
      extraInput.onchange = () => onAnswer([...files, ...(extraInput.files ?? [])]);
      extraInput.value = '';
      name.textContent = files.map((file) => file.name).join(', ') || 'Drop a file here, or choose one';
      const descriptions = [
        ...(columns.length > 0 ? [`${columns.length} column${columns.length === 1 ? '' : 's'}`] : []),
        ...files.map(formatFileSize),
      ];
      details.textContent =
        descriptions.join(', ') || 'CSV, Parquet, Excel, JSON Lines and more. It goes to this server only.';
      add.hidden = files.length === 0 || field.kind !== 'files';
      remove.hidden = files.length === 0 || Boolean(field.required);
    },
  };
}

function createCountControl({ label, options: [minCount] }: Field, id: string, onAnswer: OnAnswer): Control {
  let count = 0;
  const add = createButton(`Add a ${label}`, () => onAnswer(count + 1));
  const remove = createButton(`Remove the last ${label}`, () => {
    add.focus();
    onAnswer(count - 1);
  });
  return {
    container: createElement('div', { id, className: 'field row small' }, add, remove),
    show({ value }) {
      count = Number(value);
      remove.hidden = count <= Number(minCount);
    },
  };
}

const INPUTS = {
  many: createCheckboxes,
  one: createSelect,
  text: createTextInput,
  file: createFileInput,
  files: createFileInput,
};

export function createControl(field: Field, onAnswer: OnAnswer): Control {
  const { kind, label, path } = field;
  const id = getFieldId(field.key);
  if (kind === 'count') return createCountControl(field, id, onAnswer);
  const { input, extra, show } = INPUTS[kind](field, id, onAnswer);
  const name = path?.length === 1 && label.toLowerCase() !== path[0] && String(path[0]);
  const title = [label, name && createElement('code', { ariaHidden: 'true' }, name)];
  const hint = createElement('p', { id: `${id}-hint`, className: 'hint' });
  const container = createElement(
    kind === 'many' ? 'fieldset' : 'div',
    { className: `field ${kind}` },
    kind === 'many' ? createElement('legend', {}, ...title) : createElement('label', { htmlFor: id }, ...title),
    input,
    extra,
    createElement('div', { id: `${id}-error`, className: 'error', role: 'alert' }),
    hint,
  );
  (kind === 'many' ? container : (input.querySelector('input') ?? input)).setAttribute(
    'aria-describedby',
    `${id}-error ${id}-hint`,
  );
  return {
    container,
    show(currentField, sample) {
      show(currentField);
      hint.textContent = sample ?? currentField.hint?.replaceAll('`', '') ?? '';
    },
  };
}
