/** The files of the playground and the reference, by name. The build generates the module. */
export const files: Record<string, { type: string; etag: string; gzipBase64: string }>;
