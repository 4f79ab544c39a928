// The run pane: submits the form and shows the report.
import { addKeyListener, callApi, getErrorMessage, hasKey, RequestError } from './api.ts';
import { createDirectionPrompt } from './direction.ts';
import { createButton, createElement, createRadioGroup, getElement, setError } from './dom.ts';
import { Form } from './form/form.ts';
import { type Example, examples, jobs } from './jobs/index.ts';
import { showReport } from './report-frame.ts';
import { buildFormData, type Request, SAVING_PARAMETERS } from './request.ts';
import { languages } from './snippets.ts';
import { loadSpec } from './spec.ts';

const progress = getElement<HTMLProgressElement>('progress');
const jobSelector = createRadioGroup('jobs', Object.keys(jobs), () => showJob());
const languageSelector = createRadioGroup('languages', Object.keys(languages), showCode);

let form: Form;
let runController: AbortController | undefined;

function showCode(): void {
  getElement('copied').textContent = '';
  try {
    getElement('snippet').textContent = languages[languageSelector.chosen()](form.request(), hasKey());
    getElement('code').hidden = false;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    getElement('code').hidden = true;
  }
}

/** Marks the displayed report as stale, and aborts any pending request. */
function markChanged(): void {
  runController?.abort();
  getElement('report').classList.add('stale');
  getElement('status').textContent = '';
  showCode();
}

function showJob(answers?: Example['answers']): void {
  getElement('job-purpose').textContent = jobs[jobSelector.chosen()].purpose;
  form?.show(jobs[jobSelector.chosen()], answers);
}

function showProgress(fraction: number): void {
  if (fraction < 1) progress.value = fraction;
  else progress.removeAttribute('value');
  getElement('status').textContent = fraction < 1 ? `Uploading, ${Math.floor(100 * fraction)}%` : 'Computing';
}

function setRunning(controller?: AbortController): void {
  runController = controller;
  if (!controller && document.activeElement === getElement('cancel')) getElement('submit').focus();
  progress.hidden = !controller;
  getElement('cancel').hidden = !controller;
}

function showRequestError(error: unknown): void {
  const { status = 0, errors = [] } = error instanceof RequestError ? error : {};
  if (status === 401 || (errors.length > 0 && form.showErrors(errors))) return;
  setError('request', getErrorMessage(error).replaceAll('`', ''));
  getElement('request-error').scrollIntoView({ block: 'nearest' });
}

/** A link to the saved run, or a notice that it was not saved. */
function renderSaveStatus({ parameters: { experiment } }: Request, url: string | null): HTMLElement | undefined {
  if (experiment === undefined) return undefined;
  const [, name, id] = /\/experiments\/([^/]+)\/runs\/(\w+)$/.exec(url ?? '') ?? [];
  const link = createElement('a', { href: `#experiments/${name}/${id}` }, `Open this run of ${experiment}`);
  const content = id ? ['Saved. ', link] : ['Not saved. The warning below says why.'];
  return createElement('p', { className: 'receipt', role: 'status' }, ...content);
}

async function runRequest(): Promise<void> {
  runController?.abort();
  form.clearErrors();
  if (!(await form.isReadable())) return;
  const controller = new AbortController();
  try {
    const request = form.request();
    setRunning(controller);
    showProgress(0);
    const options = {
      accept: 'text/html',
      body: buildFormData(request),
      signal: controller.signal,
      onProgress: showProgress,
    };
    const report = await callApi(request.endpoint, options);
    // A download must not save the run again: it may have been deleted since.
    const unsaved = Object.fromEntries(
      Object.entries(request.parameters).filter(([name]) => !SAVING_PARAMETERS.includes(name)),
    );
    const subject = request.files[0]?.[1].name.replace(/\.\w+(\.gz)?$/, '') ?? 'holdout';
    const directionPrompt = createDirectionPrompt(report, (metric, direction) => {
      form.setDirection(metric, direction);
      runRequest();
    });
    showReport(getElement('report'), report, {
      name: `${subject}-${request.endpoint.slice('v1/'.length)}`,
      fetchAs: (accept, query) =>
        callApi(request.endpoint, {
          accept,
          body: buildFormData({ ...request, parameters: { ...unsaved, ...query } }),
        }),
      above: createElement('div', {}, renderSaveStatus(request, report.header('Holdout-Run')), directionPrompt),
    });
    getElement('status').textContent = 'Done';
    getElement('report').scrollIntoView({ block: 'start' });
  } catch (error) {
    if (runController && runController !== controller) return;
    getElement('status').textContent = controller.signal.aborted ? 'Cancelled' : '';
    if (!controller.signal.aborted) showRequestError(error);
  } finally {
    if (runController === controller) setRunning();
  }
}

async function runExample({ files: names, job: jobName, answers }: Example): Promise<void> {
  try {
    const files = await Promise.all(names.map(async (name) => new File([(await callApi(`pages/${name}`)).text], name)));
    jobSelector.choose(jobName);
    showJob(answers);
    await form.drop(files);
    await runRequest();
  } catch (error) {
    showRequestError(error);
  }
}

async function copyCode(): Promise<void> {
  getSelection()?.selectAllChildren(getElement('snippet'));
  const copying = navigator.clipboard?.writeText(getElement('snippet').textContent) ?? Promise.reject();
  getElement('copied').textContent = await copying.then(
    () => 'Copied',
    () => 'Selected: now copy it',
  );
}

function acceptDrops(): void {
  const createDragHandler = (isOver: boolean) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    getElement('request').classList.toggle('over', isOver);
  };
  addEventListener('dragover', createDragHandler(true));
  addEventListener('dragleave', createDragHandler(false));
  addEventListener('drop', (event) => {
    createDragHandler(false)(event);
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    if (getElement('run').hidden) location.hash = 'run';
    if (!form.acceptsFiles) {
      jobSelector.choose('A/B test');
      showJob();
    }
    form.drop(files, (event.target as HTMLElement).closest<HTMLElement>('.drop')?.dataset.key);
  });
}

export async function startRunPane(): Promise<void> {
  getElement('request').addEventListener('submit', (event) => {
    event.preventDefault();
    if (form) runRequest();
  });
  try {
    form = new Form(await loadSpec(), { onChange: markChanged, onQuickFix: runRequest });
  } catch (error) {
    return setError('request', getErrorMessage(error));
  }
  showJob();
  getElement('cancel').addEventListener('click', () => runController?.abort());
  getElement('copy').addEventListener('click', copyCode);
  getElement('examples').append(...examples.map((example) => createButton(example.name, () => runExample(example))));
  addKeyListener(() => {
    showCode();
    form.read();
  });
  acceptDrops();
}
