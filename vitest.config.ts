import { defineConfig } from 'vitest/config';

// A timeout only detects a hang; the benchmarks measure speed.
const TIMEOUT_MS = 120_000;
const INSTALL_TIMEOUT_MS = 900_000;

/** Each of these directories of test/ is a project. */
const TIMEOUT_BY_DIRECTORY = {
  unit: TIMEOUT_MS,
  statistical: TIMEOUT_MS,
  e2e: TIMEOUT_MS,
  package: INSTALL_TIMEOUT_MS,
  browser: INSTALL_TIMEOUT_MS,
  examples: INSTALL_TIMEOUT_MS,
  sql: INSTALL_TIMEOUT_MS,
};

const defineProject = ([name, timeout]: [string, number]) => ({
  // Inheriting the root's options would run `globalSetup` a second time.
  extends: false as const,
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    setupFiles: 'test/support/eager-release.ts',
    // No test changes a module's state permanently, so files share their imports.
    isolate: false,
    // Projects that install interpreters or build the package write to shared directories.
    maxWorkers: timeout === INSTALL_TIMEOUT_MS ? 1 : undefined,
    testTimeout: timeout,
    hookTimeout: timeout,
    expect: { poll: { timeout: 30_000 } },
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    // The default leaves one core free, which halves the speed on two cores.
    maxWorkers: '100%',
    projects: Object.entries(TIMEOUT_BY_DIRECTORY).map(defineProject),
  },
});
