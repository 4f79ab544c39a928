// The command line: an operation's path as words, its parameters as flags, and no server.

import { findNearestName, quoteValue } from '../core/messages.ts';
import { Problem } from '../core/problem.ts';
import { operations } from '../operations/index.ts';
import { renderReport } from '../report/render.ts';
import { version } from '../server/version.ts';
import { type Command, findOperation, getCommandWords, parseCommand } from './command.ts';
import { executeCommand } from './execute.ts';
import { formatGeneralHelp, formatOperationHelp, replaceParametersWithFlags } from './help.ts';
import { startProgress } from './progress.ts';
import { escapeControlCharacters } from './terminal.ts';

const EXIT = { done: 0, notPassed: 1, badInput: 2, bug: 3 };

export interface Outcome {
  status: number;
  stdout?: string;
  stderr?: string;
}

async function executeAndRender(command: Command): Promise<Outcome> {
  const { operation, format, csvTable, quiet } = command;
  await using progress = startProgress(!quiet);
  const { result, failed } = await executeCommand(command, progress);
  // CSV cannot hold warnings, so they go to the standard error.
  const warnings =
    format === 'csv'
      ? result.warnings.map(({ message }) => `Warning: ${replaceParametersWithFlags(message, operation)}\n`)
      : [];
  return {
    status: failed ? EXIT.notPassed : EXIT.done,
    stdout: format === 'json' ? `${JSON.stringify(result)}\n` : renderReport(format, operation, result, { csvTable }),
    stderr: warnings.join(''),
  };
}

function handleUnmatchedCommand([first, second]: string[]): Outcome {
  if (first === '--version') return { status: EXIT.done, stdout: `${version}\n` };
  if (['--help', '-h', 'help'].includes(first)) return { status: EXIT.done, stdout: formatGeneralHelp(operations) };
  const subcommands = operations.filter((operation) => getCommandWords(operation)[0] === first);
  if (subcommands.length > 0) {
    const text = formatGeneralHelp(subcommands);
    return ['--help', '-h'].includes(second)
      ? { status: EXIT.done, stdout: text }
      : { status: EXIT.badInput, stderr: text };
  }
  const names = operations.map((operation) => getCommandWords(operation).join(' '));
  const suggestion = findNearestName(first, names) ?? names.find((name) => name.endsWith(` ${first}`));
  const hint = suggestion ? `Did you mean \`holdout ${suggestion}\`?` : '`holdout --help` lists them.';
  return { status: EXIT.badInput, stderr: `There is no command ${quoteValue(first)}. ${hint}\n` };
}

/** Node's errors for a string or buffer beyond its maximum size, or beyond the available memory. */
const isAllocationError = (error: unknown): error is Error =>
  Error.isError(error) &&
  /^(Invalid string length|Cannot create a string longer than|Array buffer allocation failed)/.test(error.message);

async function runCommand(args: string[]): Promise<Outcome> {
  const isHelp = args[0] === 'help';
  const operation = findOperation(args.slice(Number(isHelp)));
  if (!operation) return handleUnmatchedCommand(args);
  if (isHelp || args.includes('--help') || args.includes('-h'))
    return { status: EXIT.done, stdout: formatOperationHelp(operation, args) };
  try {
    return await executeAndRender(parseCommand(operation, args));
  } catch (error) {
    if (error instanceof Problem)
      return {
        status: EXIT.badInput,
        stderr: `${error.code}: ${replaceParametersWithFlags(error.message, operation)}\n`,
      };
    if (isAllocationError(error)) {
      const hint = 'Pass fewer rows or columns, or request a smaller result.';
      return {
        status: EXIT.badInput,
        stderr: `too_many_values: The input or result exceeds what Node can allocate (${error.message}). ${hint}\n`,
      };
    }
    return {
      status: EXIT.bug,
      stderr: `Holdout failed. That is a bug: please report it.\n${(error as Error).stack}\n`,
    };
  }
}

/** All output passes through here, whichever reader, report or engine wrote it. */
export async function executeCli(args: string[]): Promise<Outcome> {
  const { status, stdout, stderr } = await runCommand(args);
  return {
    status,
    stdout: stdout && escapeControlCharacters(stdout),
    stderr: stderr && escapeControlCharacters(stderr),
  };
}

export async function main(args: string[]): Promise<void> {
  const { status, stdout = '', stderr = '' } = await executeCli(args);
  process.exitCode = status;
  // A consumer such as `head` may close the pipe early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    process.stderr.write(`The output could not be written: ${error.message}\n`);
    process.exitCode = EXIT.bug;
  });
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  // An error may leave the standard input unread.
  if (args.includes('-')) process.stdin.destroy();
}
