export const createRows = (length, createRow) => Array.from({ length }, (_, index) => createRow(index)).flat();

export const computeMean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

export const formatCsv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row}\n`).join('');

export const CSV_HEADERS = { 'content-type': 'text/csv' };
