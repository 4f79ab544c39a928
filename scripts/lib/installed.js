import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const readPackages = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {});

/** Native binaries are optional packages, so those for this platform are required too. */
const isNeeded = (path, { optional, os, cpu }) =>
  !optional || (os?.includes(process.platform) && cpu?.includes(process.arch) && !path.includes('musl'));

/** Whether node_modules matches package-lock.json. */
export function isInstallCurrent(root) {
  const installed = readPackages(join(root, 'node_modules/.package-lock.json'));
  return Object.entries(readPackages(join(root, 'package-lock.json'))).every(
    ([path, expected]) => path === '' || !isNeeded(path, expected) || installed[path]?.version === expected.version,
  );
}
