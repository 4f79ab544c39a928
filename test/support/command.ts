import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Starts a command that serves Holdout, and waits for the URL that it prints. */
export async function startCommand(command, args, options) {
  // A separate process group, so that `stop` also signals its descendants.
  const child = spawn(command, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  let output = '';
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      output += chunk;
      const printedUrl = /listening on (\S+).*curl .*\n/s.exec(output)?.[1];
      if (printedUrl) resolve(printedUrl);
    });
    closed.then(() => reject(new Error(`${command} ended before it served: ${output}`)));
  });
  const stop = async ({ group = true } = {}) => {
    if (child.stdout.readable) process.kill(group ? -child.pid : child.pid, 'SIGTERM');
    await closed;
  };
  return { url, output, stop, pid: child.pid };
}
