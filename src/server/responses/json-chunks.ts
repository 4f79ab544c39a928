const ROWS_PER_CHUNK = 200;

/**
 * Serialises an object, with long arrays in slices. V8 needs twice the size of one long string to build it, whereas
 * each slice can be garbage-collected once it is encoded.
 */
export function* serializeJsonChunks(json: object): Generator<string> {
  let separator = '{';
  for (const [key, value] of Object.entries(json)) {
    if (value === undefined) continue;
    yield `${separator}${JSON.stringify(key)}:`;
    separator = ',';
    if (!Array.isArray(value) || value.length <= ROWS_PER_CHUNK) yield JSON.stringify(value);
    else {
      for (let from = 0; from < value.length; from += ROWS_PER_CHUNK) {
        yield (from === 0 ? '[' : ',') + JSON.stringify(value.slice(from, from + ROWS_PER_CHUNK)).slice(1, -1);
      }
      yield ']';
    }
  }
  yield separator === '{' ? '{}' : '}';
}
