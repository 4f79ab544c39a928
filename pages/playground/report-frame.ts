import { type ApiResponse, getErrorMessage } from './api.ts';
import { createButton, createElement } from './dom.ts';

function downloadText(text: string, type: string, name: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  createElement('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * The sandbox blocks scripts, so a report cannot read the API key. It is same-origin so that its height can be
 * measured.
 */
function createReportFrame(report: string): HTMLIFrameElement {
  const frame = createElement('iframe', { title: 'Report' });
  frame.sandbox.add('allow-same-origin');
  frame.srcdoc = report;
  frame.onload = () => {
    const article = frame.contentDocument?.querySelector('article');
    const fitHeight = () => {
      if (article?.offsetHeight) frame.height = String(article.offsetHeight + 1);
    };
    if (article) new ResizeObserver(fitHeight).observe(article);
  };
  return frame;
}

export interface ReportOptions {
  /** The download file name, without an extension. */
  name: string;
  /** Gets the same result in another format. */
  fetchAs(accept: string, query?: Record<string, string>): Promise<ApiResponse>;
  above?: HTMLElement;
  /** Additional buttons. An error thrown by one is shown below them. */
  actions?: Record<string, () => Promise<unknown>>;
}

export function showReport(
  container: HTMLElement,
  report: ApiResponse,
  { name, fetchAs, above, actions }: ReportOptions,
): void {
  const tables = report.header('Holdout-Tables')?.split(', ').map(decodeURIComponent) ?? [];
  const table = createElement(
    'select',
    { ariaLabel: 'Table to save as CSV' },
    createElement('option', { value: 'all' }, 'All tables'),
    ...tables.map((value) => createElement('option', { value }, value)),
  );
  const stem = name.replace(/[^\p{L}\p{N}.]+/gu, '-');
  const allActions = {
    'Save HTML': async () => downloadText(report.text, 'text/html', `${stem}.html`),
    'Save JSON': async () => downloadText((await fetchAs('application/json')).text, 'application/json', `${stem}.json`),
    'Save CSV': async () => {
      const file = table.value === 'all' ? `${stem}.csv` : `${stem}-${table.value}.csv`;
      downloadText((await fetchAs('text/csv', { csv_table: table.value })).text, 'text/csv', file);
    },
    ...actions,
  };
  const error = createElement('p', { className: 'error', role: 'alert' });
  const buttons: HTMLElement[] = Object.entries(allActions).map(([text, action]) =>
    createButton(text, () => {
      error.textContent = '';
      action().catch((cause) => error.replaceChildren(getErrorMessage(cause)));
    }),
  );
  const toolbar = createElement(
    'div',
    { className: 'tools' },
    above,
    createElement('div', { className: 'row' }, ...buttons.toSpliced(3, 0, table)),
    error,
  );
  container.classList.remove('stale');
  container.replaceChildren(toolbar, createReportFrame(report.text));
}
