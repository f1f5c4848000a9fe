// The frame: navigation, loading and the keyboard.
const REFRESH_MS = 3000;

/** @returns {Record<string, {label: string, view(): Content, items?(): any[]}>} */
const views = () => ({
  overview: { label: t('Overview', '概览'), view: overviewView },
  review: { label: t('Review', '审阅'), view: reviewView, items: () => state.data.queue },
  skills: { label: t('Skills', '技能'), view: skillsView, items: matchingSkills },
  conventions: { label: t('Conventions', '约定'), view: conventionsView },
  settings: { label: t('Settings', '设置'), view: settingsView },
});

const currentView = () => (Object.hasOwn(views(), location.hash.slice(1)) ? location.hash.slice(1) : 'overview');

/** @returns {any[]} */
const currentItems = () => (state.data && views()[currentView()].items?.()) || [];

/** Storage can be switched off, and the panel works without it. */
function stored(/** @type {string} */ key, /** @type {string | undefined} */ value = undefined) {
  try {
    const old = localStorage.getItem(`retro-${key}`);
    if (value !== undefined) localStorage.setItem(`retro-${key}`, value);
    return old;
  } catch {
    return null;
  }
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
  stored('theme', dataset.theme);
}

function headerView() {
  const queued = state.data?.queue.length;
  const projects = state.data?.projects ?? [];
  const chooseProject = (/** @type {any} */ event) => {
    state.project = event.target.value;
    void refresh(true);
  };
  return el('div', {},
    el('h1', {}, 'retro'),
    el('nav', {}, Object.entries(views()).map(([id, { label }]) => el('a', { id: `tab-${id}`, href: `#${id}`, 'aria-current': id === currentView() && 'page' }, label, id === 'review' && queued > 0 && pill(queued, 'accent')))),
    el('.row', {},
      projects.length > 1 && el('select', { id: 'project', onchange: chooseProject, 'aria-label': t('Project', '项目') },
        el('option', { value: '' }, t('All projects', '全部项目')),
        projects.map((/** @type {any} */ p) => el('option', { value: p.name, selected: p.name === state.project }, p.name))),
      el('button', { id: 'theme', onclick: toggleTheme, 'aria-label': t('Switch between light and dark', '切换深浅色') }, '◐'),
      window.parent !== window && el('button', { id: 'close', onclick: closePanel, 'aria-label': t('Close', '关闭') }, '✕')));
}

const closePanel = () => window.parent.postMessage('retro:close', location.origin);

/** Draws everything again, keeping the focus and the list's scroll position. */
function render() {
  const focused = /** @type {any} */ (document.activeElement);
  const scrolled = document.querySelector('.list')?.scrollTop ?? 0;
  const failure = el('section.card', { role: 'alert' },
    el('h2.bad', {}, t('The data could not be loaded', '无法加载数据')),
    el('p.notice.bad', {}, state.loadError),
    el('.row', {}, button(t('Try again', '重试'), () => refresh(true))));
  document.documentElement.lang = state.lang;
  document.getElementById('header')?.replaceChildren(headerView());
  document.getElementById('main')?.replaceChildren(state.loadError ? failure : state.data ? /** @type {Node} */ (views()[currentView()].view()) : '');
  document.querySelector('.list')?.scrollTo(0, scrolled);
  const again = /** @type {any} */ (focused?.id && document.getElementById(focused.id));
  if (again) again.focus({ preventScroll: true });
  if (again && focused.type === 'search') again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

/** @param {string} name */
async function select(name) {
  Object.assign(state, { selected: name, mode: '', detailError: '' });
  if (state.detail?.name !== name) state.detail = undefined;
  try {
    const [detail, changes] = name ? await Promise.all([api('review', { name }), currentView() === 'skills' ? api('history', { name }) : []]) : [];
    if (state.selected === name) state.detail = detail && { ...detail, changes };
  } catch (error) {
    if (state.selected === name) state.detailError = reasonOf(error);
  }
  if (state.selected !== name || state.mode) return;
  render();
  document.querySelector('.list [aria-current]')?.scrollIntoView({ block: 'nearest' });
}

let lastSeen = '';

/**
 * Loads the snapshot. Unless forced, it leaves the page alone while someone is typing,
 * and never swaps the proposal that they are reading.
 * @param {boolean} force
 */
async function refresh(force) {
  const busy = () => !force && (state.mode || changing || document.activeElement?.matches('input, select, textarea'));
  if (busy()) return;
  const place = Math.max(currentItems().findIndex((item) => item.name === state.selected), 0);
  try {
    const data = await api('snapshot', { project: state.project, lang: state.lang });
    const seen = JSON.stringify(data);
    if (busy() || (seen === lastSeen && !force && !state.loadError)) return;
    lastSeen = seen;
    Object.assign(state, { data, loadError: '', lang: data.language === 'auto' ? ((query.get('lang') ?? navigator.language).startsWith('zh') ? 'zh' : 'en') : data.language });
  } catch (error) {
    if (busy()) return;
    state.loadError = reasonOf(error);
    render();
    return;
  }
  const items = currentItems();
  const stays = items.some((item) => item.name === state.selected);
  if (!stays) Object.assign(state, { selected: '', detail: undefined }); // its name may come back with other content
  render();
  if (items.length > 0 && (force || !stays)) await select(stays ? state.selected : items[Math.min(place, items.length - 1)].name);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === 'Escape') {
    if (!state.mode) closePanel();
    state.mode = '';
    /** @type {any} */ (document.activeElement)?.blur();
    render();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || /** @type {Element} */ (event.target).matches('input:not([type="checkbox"]), select, textarea')) return;
  const items = currentItems();
  const step = { j: 1, k: -1 }[event.key];
  const tab = Object.keys(views())[Number(event.key) - 1];
  /** @type {any} */
  const shortcut = [...document.querySelectorAll('[aria-keyshortcuts]')].find((node) => node.getAttribute('aria-keyshortcuts') === event.key);
  if (step && items.length > 0 && !state.mode) void select(items[Math.max(0, Math.min(items.length - 1, items.findIndex((item) => item.name === state.selected) + step))].name);
  else if (tab && !state.mode) location.hash = tab;
  else if (shortcut?.matches('input')) shortcut.focus();
  else if (shortcut && !event.repeat) shortcut.click(); // a held key must not approve the whole queue
  else return;
  event.preventDefault();
}

function start() {
  const theme = query.get('theme') ?? stored('theme');
  if (theme) document.documentElement.dataset.theme = theme;
  // "retro ui" takes a new port each time. Cookies ignore the port, and storage does not.
  state.lastVisit = Number(/(?:^|; )retro-visit=(\d+)/.exec(document.cookie)?.[1] ?? 0);
  document.cookie = `retro-visit=${Date.now()}; max-age=31536000; samesite=strict; path=/`;
  addEventListener('keydown', onKey);
  addEventListener('hashchange', () => {
    Object.assign(state, { mode: '', detail: undefined });
    void refresh(true);
  });
  void refresh(true).then(() => performance.mark('drawn'));
  setInterval(() => document.hidden || refresh(false), REFRESH_MS);
}
