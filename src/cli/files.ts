// Files on disk, and patterns that match several.
import { createReadStream, existsSync, globSync, type ReadStream, statSync } from 'node:fs';
import { Problem } from '../core/problem.ts';
import type { TableFile } from '../table/formats/open-file.ts';
import type { Progress } from './progress.ts';

const BLOCK_BYTES = 1 << 17;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a directory',
  EACCES: 'permission is denied',
};

/** A file system failure is reported as an input error. */
export function createFileError(path: string, error: unknown): Problem {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new Problem('absent', 'not_found', `${path} cannot be read: ${CAUSES[code] ?? message}.`);
}

/** Undefined for a pipe or an empty file. */
export function getFileSize(path: string): number | undefined {
  try {
    return path === '-' ? undefined : statSync(path).size || undefined;
  } catch (error) {
    throw createFileError(path, error);
  }
}

/** `-` is the standard input. Dispose of a file that is not read to its end. */
export function openPath(path: string, progress?: Progress): TableFile & Disposable {
  const size = getFileSize(path);
  progress?.expect(size);
  let stream: ReadStream | undefined;
  async function* readBlocks() {
    try {
      stream = path === '-' ? undefined : createReadStream(path, { highWaterMark: BLOCK_BYTES });
      for await (const block of stream ?? process.stdin) {
        progress?.read(block.length);
        yield block as Uint8Array;
      }
    } catch (error) {
      throw createFileError(path, error);
    }
  }
  return {
    name: path === '-' ? undefined : path,
    size,
    content: readBlocks(),
    [Symbol.dispose]: () => stream?.destroy(),
  };
}

/** Expands a glob pattern, unless a file has that literal name. */
export function expandPattern(path: string): string[] {
  const matches = /[*?[]/.test(path) && !existsSync(path) ? globSync(path).sort() : [];
  return matches.length > 0 ? matches : [path];
}
