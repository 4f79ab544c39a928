// The experiments pane: the list of experiments, their runs, and the report of a history or a run.
import { callApi, getErrorMessage, getJson } from './api.ts';
import { createButton, createElement, getElement } from './dom.ts';
import { showReport } from './report-frame.ts';

interface Run {
  id: string;
  operation: string;
  label: string | null;
  at: string | null;
  created_at: string;
}

interface Page {
  experiments?: { name: string }[];
  runs?: Run[];
  cursor: string | null;
}

let loadController: AbortController | undefined;

function createLinkItem(path: string, ...content: (Node | string)[]) {
  const href = `#experiments/${path}`;
  return createElement(
    'li',
    {},
    createElement('a', { href, ariaCurrent: location.hash === href ? 'true' : null }, ...content),
  );
}

function showError(error: unknown): void {
  if (error instanceof DOMException && error.name === 'AbortError') return;
  getElement('experiments-error').textContent = getErrorMessage(error);
  getElement('experiments-error').scrollIntoView({ block: 'nearest' });
}

/** A list with a button that fetches the next page. */
async function createPagedList(url: string, renderItems: (page: Page) => HTMLElement[], signal: AbortSignal) {
  const list = createElement('ul');
  let cursor: string | null = null;
  const moreButton = createButton('Show more', () => loadNextPage().catch(showError));
  async function loadNextPage() {
    const page = await getJson<Page>(cursor ? `${url}?${new URLSearchParams({ cursor })}` : url, { signal });
    list.append(...renderItems(page));
    cursor = page.cursor;
    moreButton.hidden = cursor === null;
  }
  await loadNextPage();
  return list.childElementCount > 0 || cursor ? [list, moreButton] : [];
}

const renderExperimentLinks = ({ experiments = [] }: Page) =>
  experiments.map(({ name }) => createLinkItem(encodeURIComponent(name), name));

const createRunRenderer =
  (experiment: string) =>
  ({ runs = [] }: Page) =>
    runs.map(({ id, operation, label, at, created_at }) =>
      createLinkItem(
        `${experiment}/${id}`,
        label ?? operation,
        createElement(
          'small',
          {},
          `${at?.replace('T00:00:00.000Z', '') ?? new Date(created_at).toLocaleString()} · ${operation}`,
        ),
      ),
    );

async function deleteResource(url: string, resourceType: string): Promise<void> {
  if (!confirm(`Delete this ${resourceType}? That cannot be undone.`)) return;
  let progress: { complete?: boolean; cursor?: string } = {};
  while (!progress.complete) {
    progress = await getJson(progress.cursor ? `${url}?cursor=${progress.cursor}` : url, { method: 'DELETE' });
  }
  location.hash = 'experiments';
}

/** Lists the experiments, with the runs of the selected one nested under it. */
async function showListing(experiment: string | undefined, signal: AbortSignal): Promise<void> {
  const listing = getElement('listing');
  const hadFocus = listing.contains(document.activeElement);
  const names = await createPagedList('v1/experiments', renderExperimentLinks, signal).catch((error) => {
    // The current entries were loaded with a different key.
    if (!signal.aborted) listing.replaceChildren();
    throw error;
  });
  const emptyMessage = createElement('p', { className: 'hint' }, 'None yet. Name one under "Save to the experiment".');
  const runs = experiment
    ? await createPagedList(`v1/experiments/${experiment}`, createRunRenderer(experiment), signal).catch(() => [])
    : [];
  if (signal.aborted) return;
  listing.replaceChildren(createElement('h2', {}, 'Experiments'), ...(names.length > 0 ? names : [emptyMessage]));
  if (!experiment || runs.length === 0) return;
  const existingLink = [...listing.querySelectorAll('a')].find(
    (item) => item.getAttribute('href') === `#experiments/${experiment}`,
  );
  // The experiment may be on a later page of the list.
  const item = existingLink?.parentElement ?? createLinkItem(experiment, decodeURIComponent(experiment));
  if (!existingLink) names[0]?.prepend(item);
  item.append(...runs);
  const current = listing.querySelector<HTMLElement>('[aria-current]');
  if (hadFocus) current?.focus({ preventScroll: true });
  listing.scrollTop = (current ?? item).offsetTop - listing.clientHeight / 3;
}

async function loadExperiment(name: string | undefined, id: string | undefined, signal: AbortSignal): Promise<void> {
  // Re-encoded so that a crafted link cannot reach another path.
  const experiment = name && encodeURIComponent(decodeURIComponent(name));
  await showListing(experiment, signal);
  if (!experiment || signal.aborted) return;
  const url = `v1/experiments/${experiment}${id ? `/runs/${id.replace(/\W/g, '_')}` : ''}`;
  const resourceType = id ? 'run' : 'experiment';
  showReport(getElement('saved-report'), await callApi(url, { accept: 'text/html', signal }), {
    name: `${decodeURIComponent(experiment)}-${id?.slice(0, 8) ?? 'history'}`,
    fetchAs: (accept, query) => callApi(`${url}?${new URLSearchParams(query)}`, { accept }),
    actions: { [`Delete ${resourceType}`]: () => deleteResource(url, resourceType) },
  });
}

/** `name` and `id` are URL-encoded, as in the fragment. */
export function showExperiments([name, id]: string[]): void {
  loadController?.abort();
  loadController = new AbortController();
  getElement('experiments-error').textContent = '';
  getElement('saved-report').replaceChildren();
  loadExperiment(name, id, loadController.signal).catch(showError);
}
