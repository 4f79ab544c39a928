import { mkdirSync, writeFileSync } from 'node:fs';
import Papa from 'papaparse';
import { resolveFromRoot } from '../paths.ts';

/** Writes the full output of a simulation or benchmark to docs/results/NAME.csv. */
export function writeResults(name: string, rows: object[]): void {
  mkdirSync(resolveFromRoot('docs/results'), { recursive: true });
  writeFileSync(resolveFromRoot(`docs/results/${name}.csv`), `${Papa.unparse(rows, { newline: '\n' })}\n`);
}
