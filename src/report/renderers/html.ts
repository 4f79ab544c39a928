import { limits } from '../../core/resources/limits.ts';
import { type Report, VERDICT_TABLES } from '../report.ts';
import { type DisplayColumn, type DisplayTable, splitWideTable } from '../table-formatting.ts';
import { sanitizeText } from '../text-formatting.ts';
import type { Section } from '../views/view.ts';
import { html, Markup } from './markup.ts';
import { STYLESHEET } from './stylesheet.ts';

/** In characters. */
const PAGE_WIDTH = 125;
const PROSE_LENGTH = 40;

const replaceSeparators = (key: string) => key.replace(/[._]/g, ' ');
const formatHeading = (key: string) =>
  replaceSeparators(key.replace('curves.', '')).replace(/^./, (first) => first.toUpperCase());

const TONES: Record<string, string> = {
  pass: 'good',
  ship: 'good',
  ok: 'good',
  clear: 'good',
  better: 'good',
  worse: 'bad',
  fail: 'bad',
  do_not_ship: 'bad',
  invalid: 'bad',
  breached: 'bad',
  inconclusive: 'unsure',
  trade_off: 'unsure',
  direction_required: 'unsure',
  overfit: 'unsure',
  underfit: 'unsure',
};

function renderCell({ isNumeric, isStatus }: DisplayColumn, text: string): Markup {
  if (isStatus && Object.hasOwn(TONES, text.replaceAll(' ', '_'))) {
    return html`<td><b class="ho-badge ho-${TONES[text.replaceAll(' ', '_')]}">${replaceSeparators(text)}</b></td>`;
  }
  return html`<td${isNumeric ? html` class="ho-number"` : text.length > PROSE_LENGTH && html` class="ho-prose"`}>${text}</td>`;
}

function renderBlock(columns: DisplayColumn[], { key, isVerbatim }: DisplayTable): Markup {
  const head = columns.map(
    ({ name, isNumeric }) =>
      html`<th scope="col"${isNumeric && html` class="ho-number"`}>${isVerbatim ? name : name.replace(/(?<=[a-z])_(?=[a-z])/g, ' ')}</th>`,
  );
  const rows = columns[0]?.cells.map(
    (_, row) => html`<tr>${columns.map((column) => renderCell(column, column.cells[row]))}</tr>`,
  );
  return html`<div class="ho-scroll" tabindex="0" role="group" aria-label="${key}">
    <table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

/** In characters, with padding. Headings wrap between words, and so does prose. */
const measureColumn = ({ name, cells }: DisplayColumn) =>
  2 + Math.min(PROSE_LENGTH, Math.max(...[...name.split(/[ _]/), ...cells].map((text) => text.length)));

/** A printed or pasted page cannot scroll, so wide tables are split, except for the caller's own. */
function renderTable(display: DisplayTable): Markup {
  const { columns, notes, isVerbatim } = display;
  const blocks = isVerbatim ? [columns] : splitWideTable(columns, measureColumn, PAGE_WIDTH);
  return html`${blocks.map((each) => renderBlock(each, display))}
    ${notes.length > 0 && html`<p class="ho-note">${notes.join(' · ')}</p>`}`;
}

/** Renders charts, with their source tables collapsed below them. */
function renderChartSection({ title, note, charts, tables: keys, open }: Section, tables: DisplayTable[]): Markup {
  const { max } = limits.reportPanels;
  const collapsedTables = tables
    .filter(({ key }) => keys.includes(key))
    .map(
      (each) =>
        html`<details${open && ' open'}><summary>${formatHeading(each.key)} table</summary>${renderTable(each)}</details>`,
    );
  return html`<section><h2>${title}</h2>
    ${note && html`<p class="ho-note">${sanitizeText(note, 400)}</p>`}
    <div class="ho-charts">${charts.slice(0, max).map((draw) => draw())}</div>
    ${charts.length > max && html`<p class="ho-note">The first ${max} of ${charts.length} charts.</p>`}
    ${collapsedTables.length > 0 && html`<div class="ho-folded">${collapsedTables}</div>`}</section>`;
}

/** Order: the tables that determine the verdict, then charts, then the other tables. */
function renderSections({ tables, buildSections }: Report): Markup[] {
  const chartSections = buildSections().filter(({ charts }) => charts.length > 0);
  const otherTables = tables.filter(({ key }) => !chartSections.some((section) => section.tables.includes(key)));
  const renderTableSection = (each: DisplayTable) =>
    html`<section><h2>${formatHeading(each.key)}</h2>${renderTable(each)}</section>`;
  return [
    ...otherTables.filter(({ key }) => VERDICT_TABLES.includes(key)).map(renderTableSection),
    ...chartSections.map((section) => renderChartSection(section, tables)),
    ...otherTables.filter(({ key }) => !VERDICT_TABLES.includes(key)).map(renderTableSection),
  ];
}

const renderDefinitionList = (className: string, list: string[][]) =>
  list.length > 0 &&
  html`<dl class="${className}">${list.map(([name, displayed]) => html`<div><dt>${name}</dt><dd>${displayed}</dd></div>`)}</dl>`;

/**
 * A complete page, of which a notebook keeps the style and the article. The last two classes stop MathJax parsing `$`.
 */
export function renderHtml(report: Report): string {
  const { title, caption, verdict, warnings, assumed, findings, settings, isPreformatted, sources, glossary } = report;
  const notes = assumed.map((sentence) => html`<p class="ho-note"><b>Assumed</b> ${sentence}</p>`);
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title><style>${new Markup(STYLESHEET)}</style></head>
    <body><article class="holdout-report tex2jax_ignore mathjax_ignore">
    <header><h1>${title}</h1>${caption && html`<p class="ho-note">${caption}</p>`}${renderDefinitionList('ho-settings ho-sources', sources)}</header>
    ${verdict && html`<p class="ho-verdict ho-${verdict.tone}"><strong>${verdict.headline}</strong> ${verdict.detail}</p>`}
    ${warnings.map(([code, message]) => html`<p class="ho-warning"><b>Warning</b> ${message} <small>${code}</small></p>`)}
    ${!isPreformatted && notes}${renderDefinitionList('ho-findings', findings)}${renderSections(report)}
    ${report.code.map(([key, text]) => html`<section><h2>${key}</h2><pre class="ho-code">${text}</pre></section>`)}
    ${isPreformatted && notes.length > 0 && html`<section>${notes}</section>`}
    ${glossary.length > 0 && html`<section><h2>What the metrics are</h2>${renderDefinitionList('ho-glossary', glossary)}</section>`}
    ${renderDefinitionList('ho-settings', settings)}
    </article></body></html>`.source;
}
