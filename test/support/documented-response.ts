// Compares an actual response with the excerpt that a documentation page shows.

class DocumentedNumber {
  constructor(value, source) {
    this.value = value;
    const [, decimals = '', exponent = '0'] = /(?:\.(\d+))?(?:e(.+))?$/i.exec(source);
    // A small integer is an exact count, not a rounded value.
    const exact = /^-?\d{1,2}$/.test(source);
    this.tolerance = exact ? 1e-9 : 0.500001 * 10 ** (Number(exponent) - decimals.length);
  }
}

function findDifferences(documented, actual, path) {
  const formatDifference = (text) => [
    `${path} is ${JSON.stringify(actual)?.slice(0, 200)}, but the page shows ${text}`,
  ];
  if (documented instanceof DocumentedNumber) {
    return typeof actual === 'number' && Math.abs(actual - documented.value) <= documented.tolerance
      ? []
      : formatDifference(documented.value);
  }
  if (typeof documented === 'string' && documented.endsWith('...')) {
    return typeof actual === 'string' && actual.startsWith(documented.slice(0, -3)) ? [] : formatDifference(documented);
  }
  if (typeof documented !== 'object' || documented === null)
    return documented === actual ? [] : formatDifference(documented);
  if (typeof actual !== 'object' || actual === null || Array.isArray(documented) !== Array.isArray(actual)) {
    return formatDifference(Array.isArray(documented) ? 'a list' : 'an object');
  }
  if (Array.isArray(documented) && documented.length === 0 && actual.length > 0) return formatDifference('[]');
  return Object.entries(documented).flatMap(([key, item]) => findDifferences(item, actual[key], `${path}.${key}`));
}

/** A page may round numbers, omit keys and the end of a list, and truncate a string with "...". */
export function findDocumentedDifferences(documentedJson, actual) {
  const documented = JSON.parse(documentedJson, (_, value, { source }) =>
    typeof value === 'number' ? new DocumentedNumber(value, source) : value,
  );
  return findDifferences(documented, actual, 'answer');
}
