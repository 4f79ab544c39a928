// Every body format, with a trivial statistic so that parsing dominates the time.
import { gzipSync } from 'node:zlib';
import { type Case, type CaseContext, formatCount, formatCsv, type Request, withQuery } from '../lib/case.ts';

type Sample = { y_true: Int32Array; y_pred: Float64Array };

const parameters = { task: 'regression', metrics: 'mae', ci: 'none' };
const path = withQuery('/v1/metrics', parameters);

const toRecords = ({ y_true, y_pred }: Sample) =>
  Array.from(y_true, (label, i) => ({ y_true: label, y_pred: y_pred[i] }));

const createFileRequestBuilder = (type: string, write: string) => async (sample: Sample, tools: CaseContext) => {
  const code = `import pandas as pd\npd.DataFrame({"y_true": y_true.astype("int64"), "y_pred": y_pred}).${write}`;
  return { path, type, body: await tools.pythonFile(code, sample) };
};

interface Format {
  name: string;
  largest?: number;
  request(sample: Sample, tools: CaseContext): Request | Promise<Request>;
  /** The peer's name, and Python code that parses `body` into a data frame. */
  peer: [string, string];
}

const formats: Format[] = [
  {
    name: 'CSV',
    request: (sample) => ({ path, body: formatCsv(sample) }),
    peer: ['pandas.read_csv', 'pd.read_csv(io.BytesIO(body))'],
  },
  {
    name: 'gzipped CSV',
    request: (sample) => ({
      path,
      body: gzipSync(formatCsv(sample), { level: 1 }),
      type: 'text/csv',
      headers: { 'content-encoding': 'gzip' },
    }),
    peer: ['pandas.read_csv', 'pd.read_csv(io.BytesIO(body), compression="gzip")'],
  },
  {
    name: 'CSV in a form',
    request: (sample) => ({
      path,
      body: `--edge-7d41c\r\nContent-Disposition: form-data; name="data"; filename="a.csv"\r\n\r\n${formatCsv(sample)}\r\n--edge-7d41c--\r\n`,
      type: 'multipart/form-data; boundary=edge-7d41c',
    }),
    peer: ['pandas.read_csv', 'pd.read_csv(io.BytesIO(body[:-18]), skiprows=3)'],
  },
  {
    name: 'JSON columns',
    request: (data) => ({ path: '/v1/metrics', body: { ...parameters, data } }),
    peer: ['json.loads, pandas', 'pd.DataFrame(json.loads(body)["data"])'],
  },
  {
    name: 'JSON records',
    largest: 250_000,
    request: (sample) => ({ path: '/v1/metrics', body: { ...parameters, data: toRecords(sample) } }),
    peer: ['json.loads, pandas', 'pd.DataFrame(json.loads(body)["data"])'],
  },
  {
    name: 'JSON Lines',
    request: (sample) => ({
      path,
      body: toRecords(sample)
        .map((record) => `${JSON.stringify(record)}\n`)
        .join(''),
      type: 'application/x-ndjson',
    }),
    peer: ['pandas.read_json', 'pd.read_json(io.BytesIO(body), lines=True)'],
  },
  {
    name: 'JSON log with prompts',
    largest: 25_000,
    request: (sample) => ({
      path: `${path}&records=samples`,
      body: JSON.stringify({
        samples: toRecords(sample).map((row, i) => ({ ...row, input: `Question ${i}. `.repeat(60) })),
      }),
      type: 'application/json',
    }),
    peer: ['json.loads, pandas', 'pd.DataFrame(json.loads(body)["samples"])'],
  },
  {
    name: 'Workbook',
    largest: 100_000,
    request: createFileRequestBuilder(
      'application/zip',
      'to_excel(open(out_path, "wb"), index=False, engine="openpyxl")',
    ),
    peer: ['pandas.read_excel', 'pd.read_excel(io.BytesIO(body))'],
  },
  {
    name: 'Parquet',
    request: createFileRequestBuilder('application/vnd.apache.parquet', 'to_parquet(out_path)'),
    peer: ['pandas.read_parquet', 'pd.read_parquet(io.BytesIO(body))'],
  },
  {
    name: 'Arrow',
    request: createFileRequestBuilder(
      'application/vnd.apache.arrow.file',
      'to_feather(out_path, compression="uncompressed")',
    ),
    peer: ['pandas.read_feather', 'pd.read_feather(io.BytesIO(body))'],
  },
  {
    name: 'Arrow with LZ4',
    request: createFileRequestBuilder('application/vnd.apache.arrow.file', 'to_feather(out_path)'),
    peer: ['pandas.read_feather', 'pd.read_feather(io.BytesIO(body))'],
  },
];

export default formats.flatMap(({ name, largest = 1_000_000, request, peer: [peerName, frame] }) =>
  [100, 10_000, largest].map(
    (n): Case => ({
      name: `${name}, ${formatCount(n)} rows`,
      prepare(tools) {
        const { random } = tools;
        const y_true = Int32Array.from({ length: n }, () => random.below(2));
        const y_pred = Float64Array.from({ length: n }, () => random.uniform());
        return request({ y_true, y_pred }, tools);
      },
      peer: {
        name: `${peerName}, scikit-learn`,
        setup: 'import json, pandas as pd\nfrom sklearn.metrics import mean_absolute_error',
        run: `frame = ${frame}\nmean_absolute_error(frame.y_true, frame.y_pred)`,
      },
      agree: (response: { metrics: { mae: { value: number } } }, expected: number) => [
        [response.metrics.mae.value, expected],
      ],
      target: n === 100 ? { msOverHealth: 2 } : n === largest ? { ratio: 2, peakMb: 96 } : { ratio: 2 },
    }),
  ),
);
