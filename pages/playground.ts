import { addKeyListener } from './playground/api.ts';
import { getElement } from './playground/dom.ts';
import { showExperiments } from './playground/experiments.ts';
import { startRunPane } from './playground/run-pane.ts';

/** The URL fragment is `#run`, or `#experiments[/NAME[/RUN_ID]]`. */
function showRoute(): void {
  const [pane, ...path] = location.hash.slice(1).split('/');
  const activePane = pane === 'experiments' ? pane : 'run';
  for (const id of ['run', 'experiments']) {
    getElement(id).hidden = id !== activePane;
    getElement(`to-${id}`).ariaCurrent = id === activePane ? 'page' : null;
  }
  if (activePane === 'experiments') showExperiments(path);
}

addEventListener('hashchange', showRoute);
addKeyListener(() => {
  getElement('listing').replaceChildren();
  showRoute();
});
showRoute();
startRunPane();
