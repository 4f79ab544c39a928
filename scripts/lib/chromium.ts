import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const EXECUTABLE_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Launches the browser at `HOLDOUT_CHROMIUM`, or else the first one on the PATH. */
export function launchChromium() {
  const candidates = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((directory) => EXECUTABLE_NAMES.map((name) => join(directory, name)));
  const executablePath = process.env.HOLDOUT_CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath)
    throw new Error('Install Chromium, or set HOLDOUT_CHROMIUM to the path of a Chromium or Chrome executable.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
