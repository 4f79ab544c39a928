import { readFileSync } from 'node:fs';

const POLL_INTERVAL_MS = 200;

/** The id of the process that started this one's shell. Only Linux has a `sh` that stays between npm and its script. */
function getShellParentId() {
  try {
    return /^\d+ \(sh\) \S (\d+)/.exec(readFileSync(`/proc/${process.ppid}/stat`, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}

/** Terminates this process when npm ends. npm signals only its shell, which would exit alone and leave a server running. */
export function exitWithNpm() {
  if (!process.env.npm_lifecycle_event) return;
  const getAncestorIds = () => `${process.ppid} ${getShellParentId()}`;
  const initialIds = getAncestorIds();
  setInterval(() => getAncestorIds() !== initialIds && process.kill(process.pid, 'SIGTERM'), POLL_INTERVAL_MS).unref();
}
