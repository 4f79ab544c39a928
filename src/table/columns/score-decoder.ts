import { quoteValue } from '../../core/messages.ts';
import type { NumberColumn } from '../types.ts';
import { NumberDecoder } from './number-decoder.ts';

/** C, P, I and N are Inspect's correct, partly correct, incorrect and no answer. */
const GRADES = new Map([
  ...['c', 'correct', 'pass', 'passed', 'yes', 'y'].map((word) => [word, 1] as const),
  ...['p', 'partial'].map((word) => [word, 0.5] as const),
  ...['i', 'n', 'incorrect', 'fail', 'failed', 'no'].map((word) => [word, 0] as const),
]);

/** These can answer any question, such as "is it toxic?", so they do not imply a direction. */
const UNDIRECTED_WORDS = ['yes', 'y', 'no', 'n'];

/** Whether `text` is a word for right or wrong. */
export const isGrade = (text: string): boolean =>
  GRADES.has(text.toLowerCase()) && !UNDIRECTED_WORDS.includes(text.toLowerCase());

export interface ScoreColumn extends NumberColumn {
  /** Some value was a word for right or wrong, so higher scores are better. */
  isGraded?: boolean;
}

/** Numbers, and the words that graders give for right and wrong. */
export class ScoreDecoder extends NumberDecoder {
  #isGraded = false;

  override finish(keep?: Int32Array): ScoreColumn {
    return { ...super.finish(keep), ...(this.#isGraded && { isGraded: true }) };
  }

  protected override parseWord(text: string): number | undefined {
    const word = text.toLowerCase();
    this.#isGraded ||= isGrade(word);
    return GRADES.get(word);
  }

  protected override handleNonNumeric(rawValue: unknown, row: number): number {
    const message = `is ${quoteValue(rawValue)}, which is not a score. Send a number, true or false, pass or fail, or C, P, I or N.${this.formatPathHint(rawValue)}`;
    throw this.location.createError('not_a_number', row, message);
  }
}
