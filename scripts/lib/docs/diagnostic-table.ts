import { INPUT_KINDS } from '../../../src/diagnostics/diagnostic.ts';
import { DIAGNOSTICS } from '../../../src/diagnostics/registry.ts';
import { formatMarkdownTable } from './markdown.ts';

/** For docs/reference/diagnostics.md. */
export const formatDiagnosticTable = (): string =>
  formatMarkdownTable(
    ['code', 'input', 'condition'],
    Object.values(DIAGNOSTICS)
      .flat()
      .map(({ code, appliesTo, description }) => [
        `\`${code}\``,
        appliesTo.map((input) => INPUT_KINDS[input]).join(', '),
        description,
      ]),
  );
