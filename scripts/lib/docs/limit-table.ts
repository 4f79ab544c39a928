import { buildCatalog } from '../../../src/server/openapi/catalog.ts';
import { formatMarkdownTable } from './markdown.ts';

/** For docs/reference/limits.md. */
export const formatLimitTable = () =>
  formatMarkdownTable(
    ['limit', 'maximum', 'applies to'],
    buildCatalog([]).limits.map(({ name, max, description }) => [
      `\`${name}\``,
      max.toLocaleString('en-US'),
      description,
    ]),
  );
