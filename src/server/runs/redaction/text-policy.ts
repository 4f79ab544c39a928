// Decides for each label, name and sentence of a result whether it may be stored.
import { truncateText } from '../../../core/messages.ts';
import type { LabelClassification } from './label-counter.ts';
import { containsAddress, containsIdentifier } from './label-rule.ts';

/** The text that a request states outside its rows. */
export interface RequestNames {
  /** Headers and file names. */
  headers: Iterable<string>;
  /** The caller's names for its models, metrics and test. */
  aliases: Iterable<string>;
}

/** A message may clip a label, but never to less than this. */
const PREFIX_LENGTH = 40;
const QUOTATION = /"(?:[^"\\]|\\.)*"/g;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

const isInsideWord = (text: string, index: number) =>
  WORD_CHARACTER.test(text[index - 1] ?? '') && WORD_CHARACTER.test(text[index] ?? '');

/** Whether `label`, or its start if it is long, occurs in `text` and is not part of a longer word. */
function containsLabel(text: string, label: string): boolean {
  const prefix = label.slice(0, PREFIX_LENGTH);
  for (let start = text.indexOf(prefix); start >= 0 && prefix !== ''; start = text.indexOf(prefix, start + 1)) {
    if (!isInsideWord(text, start) && (prefix !== label || !isInsideWord(text, start + prefix.length))) return true;
  }
  return false;
}

export class TextPolicy {
  readonly #labels: LabelClassification;
  readonly #headers: Set<string>;
  readonly #aliases: Set<string>;
  /** Withheld labels and headers, as written and as the start of a sentence. */
  readonly #forbidden: string[];
  /** Everything that a sentence may quote, as `quoteValue` formats it. */
  readonly #quotable = new Set<string>();
  readonly #decisions = new Map<string, boolean>();

  constructor(labels: LabelClassification, { headers, aliases }: RequestNames) {
    this.#labels = labels;
    const allHeaders = new Set(headers);
    const identifyingHeaders = new Set(allHeaders.values().filter(containsIdentifier));
    this.#headers = allHeaders.difference(identifyingHeaders);
    this.#aliases = new Set(aliases).difference(allHeaders);
    this.#forbidden = [...labels.withheld, ...identifyingHeaders].flatMap((label) => {
      const capitalized = label.charAt(0).toUpperCase() + label.slice(1);
      return capitalized === label ? [label] : [label, capitalized];
    });
    for (const text of [...labels.storable, ...this.#headers, ...this.#aliases]) this.allowQuotation(text);
  }

  allowQuotation(text: string): void {
    if (!this.isWithheld(text)) this.#quotable.add(JSON.stringify(truncateText(text)));
  }

  isWithheld(label: string): boolean {
    return this.#labels.withheld.has(label);
  }

  /** A class, variant or other value that may come from the rows. */
  allowsLabel(label: string): boolean {
    if (this.isWithheld(label)) return false;
    if (this.#labels.storable.has(label) || this.#aliases.has(label) || this.#headers.has(label)) return true;
    // Text that was not read from the rows may still be composed of their labels.
    return this.#decisions.getOrInsertComputed(label, () => !containsIdentifier(label) && this.allowsSentence(label));
  }

  allowsSlice(slice: string): boolean {
    return !this.#labels.withheldSlices.has(slice) && this.allowsLabel(slice);
  }

  /** The name of a model, metric or column. A header or alias is allowed even if a rare label is spelt the same. */
  allowsName(name: string): boolean {
    return this.#headers.has(name) || this.#aliases.has(name) || this.allowsLabel(name);
  }

  /** Forbids the ids that occur in `sentences`, in one pass over the ids. A short number is more likely a count. */
  forbidIds(sentences: readonly string[]): void {
    const text = sentences.join('\n');
    for (const column of text === '' ? [] : this.#labels.idColumns) {
      for (let code = 0; code < column.size; code++) {
        const id = column.text(code);
        if (/^\d{1,6}$/.test(id) || !containsLabel(text, id)) continue;
        if (!this.#quotable.has(JSON.stringify(id))) this.#forbidden.push(id);
      }
    }
  }

  /** Quotations are denied by default, which covers the values of columns that were only sampled or profiled. */
  allowsSentence(sentence: string): boolean {
    const quotations = sentence.match(QUOTATION) ?? [];
    const prose = sentence.replace(QUOTATION, '""');
    return (
      quotations.every((quotation) => this.#quotable.has(quotation)) &&
      !containsAddress(prose) &&
      !this.#hasForbidden(sentence)
    );
  }

  #hasForbidden(text: string): boolean {
    return this.#forbidden.some((label) => containsLabel(text, label));
  }
}
