import { MIMEType } from 'node:util';

/** Parses a Content-Type header. `type` is empty when the header is absent or malformed. */
export function parseMediaType(header: string | null): { type: string; charset?: string; boundary?: string } {
  try {
    const { essence, params } = new MIMEType(header ?? '');
    return {
      type: essence,
      charset: params.get('charset') ?? undefined,
      boundary: params.get('boundary') ?? undefined,
    };
  } catch {
    return { type: '' };
  }
}
