import { generateIndexes, listStalePaths, writeFiles } from '../../scripts/lib/codegen/generated-files.ts';

/**
 * Regenerates the operation index so that tests include new operations; test/unit/project/generated-files.test.ts still reports a stale
 * index.
 */
export default function setup(project) {
  project.provide('staleIndex', listStalePaths(generateIndexes()));
  writeFiles(generateIndexes());
}
