/** Every control character except a tab and a line ending. A carriage return alone would overwrite its line. */
const CONTROL_CHARACTER = /(?![\t\n]|\r\n)\p{Cc}/gu;

/**
 * Replaces control characters with escapes such as `\u001b`, so that text from a table cannot send commands to a
 * terminal. JSON parses to the same value afterwards.
 */
export const escapeControlCharacters = (text: string): string =>
  text.replace(CONTROL_CHARACTER, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
