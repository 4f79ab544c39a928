import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { basename, join } from 'node:path';
import { type EncodedRequest, sendRequest } from './client.ts';
import { withInspector } from './inspector.ts';
import { measureElapsedMs, measureMedianMs } from './timing.ts';

interface CallFrame {
  functionName: string;
  url: string;
  lineNumber: number;
  columnNumber: number;
}

interface Profile {
  nodes: { hitCount?: number; callFrame: CallFrame }[];
}

const MAX_FUNCTIONS = 20;

const sourceMaps = new Map<string, SourceMap>();

/** The function's name, with its source file and line unless it is built in. */
function formatCallFrame(directory: string, { functionName, url, lineNumber, columnNumber }: CallFrame): string {
  const name = functionName || '(anonymous)';
  if (!url.endsWith('.js')) return name;
  const map =
    sourceMaps.get(url) ?? new SourceMap(JSON.parse(readFileSync(join(directory, `${basename(url)}.map`), 'utf8')));
  sourceMaps.set(url, map);
  const entry = map.findEntry(lineNumber, columnNumber);
  if (!('originalSource' in entry)) return name;
  return `${name}  ${entry.originalSource.replace(/^(.*node_modules\/|[./]+)/, '')}:${entry.originalLine + 1}`;
}

/** Profiles `request` in the Worker and lists functions by self time. */
export function profileRequest(directory: string, request: EncodedRequest): Promise<string> {
  return withInspector(directory, async (url, call) => {
    const sendRepeatedly = () => measureMedianMs(() => measureElapsedMs(() => sendRequest(url, request)));
    await sendRepeatedly();
    await call('Profiler.enable');
    await call('Profiler.setSamplingInterval', { interval: 200 });
    await call('Profiler.start');
    await sendRepeatedly();
    const { profile } = await call<{ profile: Profile }>('Profiler.stop');
    const hits = new Map<string, number>();
    let total = 0;
    for (const { hitCount = 0, callFrame } of profile.nodes) {
      const location = formatCallFrame(directory, callFrame);
      hits.set(location, (hits.get(location) ?? 0) + hitCount);
      total += hitCount;
    }
    const top = [...hits].sort((a, b) => b[1] - a[1]).slice(0, MAX_FUNCTIONS);
    return top.map(([location, count]) => `${((100 * count) / total).toFixed(1).padStart(7)}%  ${location}`).join('\n');
  });
}
