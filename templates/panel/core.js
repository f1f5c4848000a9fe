// State, requests and the small pieces that every view is built from.
// The panel's scripts are joined into one, so they share this scope.
'use strict';

const query = new URLSearchParams(location.search);

const state = {
  lang: (query.get('lang') ?? navigator.language).startsWith('zh') ? 'zh' : 'en',
  project: '',
  /** @type {any} The last snapshot that loaded. */
  data: undefined,
  loadError: '',
  selected: '',
  /** @type {any} The selected proposal or skill, exactly as it is shown. */
  detail: undefined,
  detailError: '',
  /** @type {'' | 'edit' | 'reject'} */
  mode: '',
  search: '',
  lastVisit: 0,
};

/**
 * Picks the wording for the panel's language.
 * @param {string} en
 * @param {string} zh
 */
const t = (en, zh) => (state.lang === 'zh' ? zh : en);

/** @typedef {Node | string | number | false | null | undefined} Content */

/**
 * Builds an element. Strings become text nodes, never markup.
 * @param {string} selector a tag name, then any classes: "p.muted"
 * @param {Record<string, any>} props
 * @param {...(Content | Content[])} children
 * @returns {any}
 */
function el(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = /** @type {any} */ (document.createElement(tag || 'div'));
  node.className = classes.join(' ');
  for (const [key, value] of Object.entries(props)) {
    if (key === 'style') Object.assign(node.style, value);
    else if (!key.startsWith('aria-') && key !== 'role') node[key] = value;
    else if (value) node.setAttribute(key, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

/** Shows `code spans` in a line of text. */
const inline = (/** @type {string} */ line) => line.split('`').map((part, i) => (i % 2 ? el('code', {}, part) : part));

const pill = (/** @type {string | number} */ label, tone = 'muted') => el(`span.pill.${tone}`, {}, label);

const card = (/** @type {string} */ title, /** @type {(Content | Content[])[]} */ ...children) => el('section.card', {}, el('h2', {}, title), ...children);

/** A true empty state says what to do next. */
const emptyState = (/** @type {string} */ title, /** @type {string} */ next, /** @type {Content} */ action = '') => el('section.card.empty', {}, el('h2', {}, title), el('p.muted', {}, inline(next)), action);

const track = (/** @type {number} */ share, tone = 'accent') => el(`.track.${tone}`, {}, el('i', { style: { width: `${Math.min(100, 100 * share)}%` } }));

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{key?: string, tone?: string, id?: string, disabled?: boolean}} options key is its keyboard shortcut
 */
function button(label, onclick, { key = '', tone = '', id = label, disabled = false } = {}) {
  return el(`button.${tone}`, { type: 'button', id, onclick, disabled, 'aria-keyshortcuts': key }, label, key && el('kbd', { 'aria-hidden': 'true' }, key));
}

const number = (/** @type {number} */ n) => n.toLocaleString(state.lang);

/** The end of a project's name is what tells it from the others. */
const brief = (/** @type {string} */ project) => (project === 'global' ? t('machine-wide', '全机') : project.split('/').slice(-2).join('/'));

/** @param {string | number | null} time */
function ago(time) {
  if (!time) return t('never', '从未');
  const minutes = (new Date(time).getTime() - Date.now()) / 60_000;
  if (minutes > -1) return t('just now', '刚刚');
  const format = new Intl.RelativeTimeFormat(state.lang);
  if (minutes > -60) return format.format(Math.round(minutes), 'minute');
  return minutes > -2880 ? format.format(Math.round(minutes / 60), 'hour') : format.format(Math.round(minutes / 1440), 'day');
}

/** @param {string} diff */
function diffView(diff) {
  /** @type {Record<string, string>} */
  const tones = { '+': 'good', '-': 'bad', '@': 'accent' };
  return el('pre.diff', {}, diff.trimEnd().split('\n').map((line) => el(`span.${/^(\+\+\+|---) /.test(line) ? 'muted' : tones[line[0]] ?? ''}`, {}, line || ' ')));
}

/**
 * GETs with params, or POSTs body. A failure is an Error that carries the HTTP status.
 * @param {string} route
 * @param {Record<string, string>} params
 * @param {object} [body]
 */
async function api(route, params, body) {
  const response = await fetch(`/api/retro/${route}?${new URLSearchParams(params)}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...(query.has('token') && { authorization: `Bearer ${query.get('token')}` }) },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error(t('retro does not answer. Is it still running?', 'retro 没有响应，它还在运行吗？'));
  });
  const result = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  if (!response.ok || result?.error) throw Object.assign(new Error(result.error), { status: response.status });
  return result;
}

const reasonOf = (/** @type {unknown} */ error) => (error instanceof Error ? error.message : String(error));

let toastTimer = 0;

/** @param {string} message */
function toast(message, tone = 'good') {
  const box = /** @type {HTMLElement} */ (document.getElementById('toast'));
  box.textContent = message;
  box.className = tone;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => box.replaceChildren(), tone === 'bad' ? 9000 : 2500);
}

let changing = false;

/**
 * Makes one change, says how it went, and shows the result.
 * @param {string} route
 * @param {object} body
 * @param {string} done
 * @returns {Promise<any>} the answer, or undefined if it was refused
 */
async function change(route, body, done) {
  if (changing) return undefined;
  changing = true;
  try {
    const result = await api(route, {}, body);
    toast(done);
    state.mode = '';
    await refresh(true);
    return result;
  } catch (error) {
    const changed = /** @type {any} */ (error).status === 409;
    toast(changed ? t('It changed after it was shown, so nothing was done. Read it again.', '内容在展示后已变更，未执行任何操作，请重新查看。') : reasonOf(error), 'bad');
    if (state.mode !== 'edit') await refresh(true); // an edit in progress is never thrown away
    return undefined;
  } finally {
    changing = false;
  }
}
