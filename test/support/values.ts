// Builders of test data, and accessors for the notes that end every result.
export const createArray = (n, getValue) => Array.from({ length: n }, (_, i) => getValue(i));

export const listWarningCodes = ({ warnings }) => warnings.map(({ code }) => code);

export const getAssumedValues = ({ assumed }) =>
  Object.fromEntries(assumed.map(({ parameter, value }) => [parameter, value]));
