import { CONTROL_NAMES, matchesName } from './known-names.ts';

const isLetterOrNumber = (label: string | number) => typeof label === 'number' || /^[a-z]$/i.test(label);

/** The only label with a listed name; without one, A or 0 among single letters or numbers. */
export function findControl<Label extends string | number>(labels: readonly Label[]): Label | undefined {
  const listed = labels.filter((label) => matchesName(label, CONTROL_NAMES));
  const candidates = labels.every(isLetterOrNumber) ? labels.filter((label) => /^[a0]$/i.test(String(label))) : listed;
  return candidates.length === 1 ? candidates[0] : undefined;
}
