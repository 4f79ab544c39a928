import type { ErrorDetail } from '../../src/core/problem.ts';
import { API_KEY_STORAGE_KEY, resolveApiUrl } from '../root.ts';
import { getElement, setError } from './dom.ts';

/** A request rejected by the server or by the page's own validation. */
export class RequestError extends Error {
  readonly errors: ErrorDetail[];
  readonly status: number;
  readonly code: string;

  constructor(detail: string, errors: ErrorDetail[] = [], status = 0, code = '') {
    super(detail);
    this.errors = errors;
    this.status = status;
    this.code = code;
  }
}

const keyInput = getElement<HTMLInputElement>('key');
// Session storage: the key survives a reload, but not closing the tab.
keyInput.value = sessionStorage.getItem(API_KEY_STORAGE_KEY) ?? '';
keyInput.addEventListener('input', () => {
  sessionStorage.setItem(API_KEY_STORAGE_KEY, keyInput.value);
  setError('key');
});
getElement('key-form').addEventListener('submit', (event) => event.preventDefault());

export const hasKey = () => keyInput.value.trim() !== '';

/** Calls `listener` when the key input is committed, or immediately when it is cleared. */
export function addKeyListener(listener: () => void): void {
  let lastKey = keyInput.value;
  const notify = () => {
    if (lastKey === keyInput.value) return;
    lastKey = keyInput.value;
    listener();
  };
  keyInput.addEventListener('change', notify);
  keyInput.addEventListener('input', () => hasKey() || notify());
}

function reportKeyError(detail: string): RequestError {
  setError('key', detail);
  keyInput.focus();
  return new RequestError(detail, [], 401);
}

function parseErrorResponse(request: XMLHttpRequest): RequestError {
  const { status, responseText } = request;
  if (!request.getResponseHeader('Content-Type')?.includes('problem+json')) {
    return new RequestError(`The server answered ${status}. Try again, or with less data.`, [], status);
  }
  const { detail, errors, code } = JSON.parse(responseText);
  if (status !== 401) return new RequestError(detail, errors, status, code);
  return reportKeyError(hasKey() ? detail : 'This server needs a key. Enter yours here.');
}

export interface CallOptions {
  method?: string;
  accept?: string;
  body?: FormData;
  signal?: AbortSignal;
  onProgress?(fraction: number): void;
}

export interface ApiResponse {
  text: string;
  header(name: string): string | null;
}

/** Uses XMLHttpRequest because fetch does not report upload progress. */
export function callApi(
  url: string,
  { method, accept = 'application/json', body, signal, onProgress }: CallOptions = {},
) {
  return new Promise<ApiResponse>((resolve, reject) => {
    const key = keyInput.value.trim();
    if (/[^ -~]/.test(key)) throw reportKeyError('A key has only ASCII characters. Paste it again.');
    const request = new XMLHttpRequest();
    request.open(method ?? (body ? 'POST' : 'GET'), resolveApiUrl(url));
    request.setRequestHeader('Accept', accept);
    if (key) request.setRequestHeader('Authorization', `Bearer ${key}`);
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    // Status 409 is a result with a failed gate.
    request.onload = () =>
      [200, 409].includes(request.status)
        ? resolve({ text: request.responseText, header: (name) => request.getResponseHeader(name) })
        : reject(parseErrorResponse(request));
    request.onerror = () =>
      reject(
        new RequestError('The request did not get through. Check the server, and choose the file again if it changed.'),
      );
    request.onabort = () => reject(signal?.reason);
    signal?.addEventListener('abort', () => request.abort());
    request.send(body);
  });
}

export const getJson = async <Result>(url: string, options?: CallOptions): Promise<Result> =>
  JSON.parse((await callApi(url, options)).text);

export const getErrorMessage = (error: unknown) => (error instanceof Error ? error.message : String(error));
