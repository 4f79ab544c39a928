import { executeCli } from '../../src/cli/main.ts';

/** Returns the command's result, or its error as `{code, detail}`. */
export async function runCommand(args) {
  const { stdout, stderr } = await executeCli([...args, '--quiet', '--format', 'json']);
  return stdout ? JSON.parse(stdout) : { code: stderr.split(':')[0], detail: stderr };
}

export const isPreAggregated = ({ assumed = [] }) => assumed.some(({ parameter }) => parameter === 'cells');
