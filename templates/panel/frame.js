// The header, and the view below it.
/** @import {Sketch} from './dom.js' */
/** @import {Tab} from './state.js' */
/** @import {Count, Snapshot} from './types.js' */
import { el, valueOf } from './dom.js';
import { guarding } from './guard.js';
import { refresh } from './loading.js';
import { questionView, toastsView } from './messages.js';
import { patch } from './patch.js';
import { addressOf, isBusy, isFramed, state, TABS } from './state.js';
import { toggleTheme } from './theme.js';
import { conventionsView } from './views/conventions.js';
import { strandedDrafts } from './views/forms.js';
import { overviewView } from './views/overview.js';
import { reviewView } from './views/review.js';
import { settingsView } from './views/settings.js';
import { skillsView } from './views/skills.js';
import { sourcesView } from './views/sources.js';
import { button, pill } from './widgets.js';
import { t } from './words.js';

/** @type {Record<Tab, (data: Snapshot) => Sketch>} */
const VIEWS = { overview: overviewView, review: reviewView, skills: skillsView, sources: sourcesView, conventions: conventionsView, settings: settingsView };

/** Asks DSH's drawer to close. */
export const closePanel = () => window.parent.postMessage('retro:close', location.origin);

/** @param {Tab} tab */
function tabLink(tab) {
  const waiting = tab === 'review' ? state.data?.status.waiting ?? 0 : 0;
  return el('a', { id: `tab-${tab}`, href: addressOf(tab), 'aria-current': tab === state.tab && 'page' }, t(`tab.${tab}`), waiting > 0 && pill(waiting, 'accent'));
}

/** @param {Count[]} projects */
function projectPicker(projects) {
  const onchange = (/** @type {Event} */ event) => {
    state.project = valueOf(event);
    void refresh('asked');
  };
  return el('select', { id: 'project', value: state.project, onchange, 'aria-label': t('project.label') },
    el('option', { value: '' }, t('project.all')),
    projects.map(({ name }) => el('option', { key: name, value: name }, name)));
}

function headerView() {
  const projects = state.data?.projects ?? [];
  return el('header', {}, el('div', {},
    el('h1', {}, 'retro'),
    el('nav', {}, TABS.map(tabLink)),
    el('.row', {},
      (projects.length > 1 || state.project) && projectPicker(projects),
      isFramed
        ? el('button', { id: 'close', onclick: closePanel, 'aria-label': t('frame.close') }, '✕')
        : el('button', { id: 'theme', onclick: toggleTheme, 'aria-label': t('frame.theme') }, '◐'))),
  state.trouble && troubleView());
}

const troubleView = () => el('.trouble.bad', { role: 'alert' },
  el('span', {}, el('b', {}, t(state.data ? 'error.stale' : 'error.load')), ' ', state.trouble),
  button(t('error.retry'), () => refresh('asked'), { id: 'retry' }));

function pageView() {
  const { data, tab } = state;
  return el('div', { 'aria-busy': isBusy() && 'true' },
    headerView(),
    el('main.stack', { key: tab }, data && [strandedDrafts(), VIEWS[tab](data)]),
    toastsView(),
    questionView());
}

let lastShown = '';
let lastSelected = '';

/** Brings the page level with the state. Only another view, proposal or skill starts at its top. */
export function render() {
  document.documentElement.lang = state.lang;
  guarding(() => {
    patch(/** @type {HTMLElement} */ (document.getElementById('panel')), pageView());
    const question = document.querySelector('dialog');
    if (question && !question.open) question.showModal();
    const shown = addressOf(state.tab, state.detail?.name);
    if (shown !== lastShown) scrollTo(0, 0);
    const row = document.querySelector('.list [aria-current]');
    if (row?.id !== lastSelected) row?.scrollIntoView({ block: 'nearest' });
    [lastShown, lastSelected] = [shown, row?.id ?? ''];
  });
}
