import type * as v from 'valibot';
import { isRecord } from '../../core/objects.ts';
import { createTooLargeError, createUnreadableError, Problem } from '../../core/problem.ts';
import { limits } from '../../core/resources/limits.ts';
import { listTableParameters, openRequest, type RequestContents } from '../../operations/runtime/request.ts';
import { collectBytes } from '../../table/formats/byte-streams.ts';
import { CONTENT_TYPE_HINT, decodeJsonText, parseJsonInput, recordKeyOrder } from '../../table/formats/json/parser.ts';
import { getFileSizeLimit, isTableFile } from '../../table/formats/open-file.ts';
import { parseMediaType } from './media-type.ts';
import { createUnknownTableError, readForm, STREAMED_FORM_HINT } from './multipart.ts';
import { Upload } from './upload.ts';

/** Reads a request's validated parameters and its tables, for any content type. `close` releases its memory. */
export async function readRequest(request: Request, entries: v.ObjectEntries, team = '') {
  const upload = new Upload(request, team);
  const close = () => upload.close();
  try {
    const { fields = [], streams, ...contents } = await readContents(request, upload, listTableParameters(entries));
    const allFields = [...fields, ...new URL(request.url).searchParams];
    const opened = await openRequest(entries, { ...contents, fields: allFields }, limits).catch((error) => {
      const mayFollowStreamedFile = streams && error instanceof Problem && error.code === 'missing_parameter';
      throw mayFollowStreamedFile
        ? createTooLargeError('body_too_large', `${error.message} ${STREAMED_FORM_HINT}`)
        : error;
    });
    const files = [...(contents.files ?? [])].flatMap(([parameter, tableFiles]) =>
      tableFiles.flatMap(({ name }) => (name ? { parameter, name } : [])),
    );
    return { ...opened, files, close };
  } catch (error) {
    close();
    throw error;
  }
}

async function readContents(
  request: Request,
  upload: Upload,
  tableParameters: string[],
): Promise<RequestContents & { streams?: boolean }> {
  const { type, charset, boundary } = parseMediaType(request.headers.get('content-type'));
  if (type === 'multipart/form-data') return readForm(upload, boundary, tableParameters);
  const isDocument = !isTableFile({ type }) && Boolean(new URL(request.url).searchParams.get('records'));
  if (isDocument || isTableFile({ type })) {
    if (!tableParameters.includes('data')) throw createUnknownTableError('data', tableParameters);
    const { size, reserve } = upload;
    const content = upload.blocks(getFileSizeLimit({ type }));
    return {
      files: new Map([['data', [{ content, type: isDocument ? 'application/json' : type, charset, size, reserve }]]]),
    };
  }
  const bytes = await collectBytes(upload.blocks('jsonBytes'), upload.size);
  const isQueryOnly = bytes.length === 0 && request.url.includes('?');
  return isQueryOnly ? {} : { input: readParameters(bytes, tableParameters, charset) };
}

function readParameters(bytes: Uint8Array, tableParameters: string[], charset?: string) {
  const text = decodeJsonText(bytes, charset);
  const value = parseJsonInput(text, limits, bytes);
  if (!isRecord(value)) {
    const detail = `The body must be a JSON object of parameters, with any rows under "data". ${CONTENT_TYPE_HINT}`;
    throw createUnreadableError('invalid_json', detail);
  }
  for (const name of tableParameters) recordKeyOrder(value[name], text, [name]);
  return value;
}
