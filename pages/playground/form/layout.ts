// Synchronizes the page's controls with a job's fields. Unchanged controls are reused, which preserves focus.

import { createElement, getElement } from '../dom.ts';
import { isParsingParameter } from '../jobs/shared.ts';
import { type Control, createControl, getFieldId, listOptions } from './controls.ts';
import type { Field, FormBuilder } from './form-builder.ts';

const SAMPLE_VALUES = 4;

function setChildren(parent: HTMLElement, children: HTMLElement[]): HTMLElement {
  for (const child of [...parent.children]) if (!children.includes(child as HTMLElement)) child.remove();
  for (const [i, child] of children.entries())
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  return parent;
}

/** The first values of the selected column, which make a wrong selection visible. */
function formatColumnSample(form: FormBuilder, { kind, selectsColumns: ofColumns, value }: Field): string | undefined {
  const values = kind === 'one' && ofColumns ? form.getColumn(value)?.values : undefined;
  const first = values?.slice(0, SAMPLE_VALUES).map((text) => (text.length > 24 ? `${text.slice(0, 23)}…` : text));
  return values && `Holds ${first?.join(', ')}${values.length > SAMPLE_VALUES ? ', …' : ''}`;
}

export class Layout {
  readonly #controls = new Map<string, Control & { signature: string }>();
  readonly #containers = new Map<string, HTMLElement>();
  readonly #onAnswer: (field: Field, value: unknown) => void;

  constructor(onAnswer: (field: Field, value: unknown) => void) {
    this.#onAnswer = onAnswer;
  }

  draw(form: FormBuilder): void {
    const focused = document.activeElement?.closest('.field')?.querySelector('[id]')?.id;
    const lacksFile = form.fields.some(({ kind, required, value }) => kind.startsWith('file') && required && !value);
    const fields = form.fields.filter(
      ({ kind, key }) => !lacksFile || kind.startsWith('file') || key === 'experiment' || isParsingParameter(key),
    );
    // A group is collapsed only if all its fields are.
    const isCollapsed = ({ collapsed: isHidden, group }: Field) =>
      isHidden && fields.every((item) => !group || item.group !== group || item.collapsed);
    setChildren(
      getElement('fields'),
      this.#renderGroups(
        form,
        fields.filter((field) => !isCollapsed(field)),
      ),
    );
    setChildren(getElement('more-fields'), this.#renderGroups(form, fields.filter(isCollapsed)));
    getElement('more').hidden = !fields.some(isCollapsed);
    if (focused && document.activeElement === document.body) focusControl(focused);
  }

  #renderGroups(form: FormBuilder, fields: Field[]): HTMLElement[] {
    return Array.from(Map.groupBy(fields, (field) => field.group ?? field).values(), (groupFields) => {
      const { group } = groupFields[0];
      if (group === undefined) return this.#renderControl(form, groupFields[0]);
      const [visible, collapsed] = groupFields.every((field) => field.collapsed)
        ? [groupFields, []]
        : [groupFields.filter((field) => !field.collapsed), groupFields.filter((field) => field.collapsed)];
      const renderControls = (list: Field[]) => list.map((field) => this.#renderControl(form, field));
      const details = setChildren(this.#getContainer('details', group), [
        this.#getContainer('summary', group, `More for ${group}`),
        ...renderControls(collapsed),
      ]);
      const parts = [
        this.#getContainer('legend', group, group),
        ...renderControls(visible),
        ...(collapsed.length > 0 ? [details] : []),
      ];
      return setChildren(this.#getContainer('fieldset', group), parts);
    });
  }

  #getContainer(tag: 'fieldset' | 'legend' | 'details' | 'summary', group: string, text?: string): HTMLElement {
    const container =
      this.#containers.get(`${tag} ${group}`) ??
      createElement(tag, { className: tag === 'fieldset' ? 'group' : '' }, text);
    this.#containers.set(`${tag} ${group}`, container);
    return container;
  }

  #renderControl(form: FormBuilder, field: Field): HTMLElement {
    const { key, kind, label, blank, options } = field;
    const signature = JSON.stringify([
      kind,
      label,
      blank,
      kind !== 'text' && field.required,
      options,
      listOptions(field),
    ]);
    let control = this.#controls.get(key);
    if (control?.signature !== signature)
      control = { ...createControl(field, (value) => this.#onAnswer(field, value)), signature };
    this.#controls.set(key, control);
    control.show(field, formatColumnSample(form, field));
    return control.container;
  }
}

function focusControl(id: string): void {
  const control = document.getElementById(id);
  (control?.querySelector('input') ?? control)?.focus();
}

/** Expands the sections that contain the field, then focuses it and scrolls to it. */
export function showField(key: string): void {
  let collapsed = document.getElementById(getFieldId(key))?.closest('details');
  for (; collapsed; collapsed = collapsed.parentElement?.closest('details')) collapsed.open = true;
  focusControl(getFieldId(key));
  document.getElementById(getFieldId(key))?.closest('.field')?.scrollIntoView({ block: 'center' });
}
