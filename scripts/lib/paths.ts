import { fileURLToPath } from 'node:url';

/** Resolves `path` against the project root. */
export const resolveFromRoot = (path = '') => fileURLToPath(new URL(`../../${path}`, import.meta.url));
