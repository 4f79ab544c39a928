export const getElement = <Kind extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as Kind;

type Child = Node | string | false | undefined;

/** Strings become text nodes, so names from a file are never parsed as markup. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

export const createButton = (text: string, onclick: () => unknown) =>
  createElement('button', { type: 'button', onclick }, text);

/** Fills the fieldset `id` with radio buttons and selects the first. */
export function createRadioGroup(id: string, names: string[], onchange: () => void) {
  const inputs = names.map((value, i) =>
    createElement('input', { type: 'radio', name: id, value, checked: !i, onchange }),
  );
  getElement(id).append(...inputs.map((input) => createElement('label', {}, input, input.value)));
  return {
    chosen: () => inputs.find((input) => input.checked)?.value ?? names[0],
    choose(name: string) {
      inputs[names.indexOf(name)].checked = true;
    },
  };
}

/** Sets or clears the error message of the control `id`. */
export function setError(id: string, message = ''): void {
  getElement(`${id}-error`).textContent = message;
  if (!(getElement(id) instanceof HTMLFormElement)) getElement(id).ariaInvalid = message ? 'true' : null;
}
