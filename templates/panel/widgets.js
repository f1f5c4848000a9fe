// The small pieces that every view is built from.
/** @import {Child, Content, Sketch} from './dom.js' */
import { el } from './dom.js';
import { number } from './format.js';
import { isBusy, redraw } from './state.js';
import { t } from './words.js';

/** @typedef {'muted' | 'accent' | 'good' | 'warn' | 'bad'} Tone */

/**
 * Shows the `code spans` in a line of text.
 * @param {string} line
 */
export const inline = (line) => line.split('`').map((piece, i) => (i % 2 ? el('code', {}, piece) : piece));

/**
 * @param {string | number} label
 * @param {Tone} tone
 */
export const pill = (label, tone = 'muted') => el(`span.pill.${tone}`, {}, label);

/**
 * @param {string} title
 * @param {...Content} children
 */
export const card = (title, ...children) => el('section.card', {}, el('h2', {}, title), ...children);

/**
 * @param {string} title
 * @param {...Content} children
 */
export const section = (title, ...children) => el('section.part', {}, el('h3', {}, title), ...children);

/**
 * A true empty state says what to do next.
 * @param {string} title
 * @param {string} next
 * @param {Sketch} [control]
 */
export const emptyState = (title, next, control) => el('section.card.empty', {}, el('h2', {}, title), el('p.muted', {}, inline(next)), control);

/**
 * @param {number} share from 0 to 1
 * @param {Tone} tone
 */
export const track = (share, tone = 'accent') => el(`.track.${tone}`, {}, el('i', { style: { width: `${Math.min(100, 100 * share)}%` } }));

/** @param {string} label */
export const working = (label) => el('p.muted.working', { role: 'status' }, label);

/** @param {string} url on the web */
export const link = (url) => el('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, url);

/** @typedef {{id: string, key?: string, tone?: '' | 'primary' | 'danger' | 'small', disabled?: boolean}} ButtonOptions key is its shortcut */

/**
 * A button that only shows something.
 * @param {string} label
 * @param {(() => unknown) | 'submit'} does
 * @param {ButtonOptions} options
 * @param {string} [subject]
 */
export function button(label, does, { id, key = '', tone = '', disabled = false }, subject = '') {
  const submits = does === 'submit';
  return el(`button.${tone}`, { id, disabled, type: submits ? 'submit' : 'button', onclick: submits ? null : () => void does(), 'aria-keyshortcuts': key, 'data-acts': subject },
    label, key && el('kbd', { 'aria-hidden': 'true' }, key));
}

/**
 * A button that changes something, or leaves only Enter to do so. It is guarded.
 * @param {string} label
 * @param {(() => unknown) | 'submit'} does
 * @param {ButtonOptions & {on?: string}} options on names the content that it acts on, if its id does not
 */
export const action = (label, does, options) => button(label, does, options, options.on ?? options.id);

/**
 * Enter submits it, and in a text area Ctrl+Enter.
 * @param {string} classes
 * @param {() => unknown} submit
 * @param {...Content} children
 */
export const form = (classes, submit, ...children) => el(`form.${classes}`, {
  noValidate: true,
  onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    if (!isBusy()) submit();
  },
  onkeydown(/** @type {KeyboardEvent} */ event) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    /** @type {HTMLElement} */ (event.currentTarget).querySelector(/** @type {'button'} */ ('[type="submit"]'))?.click();
  },
}, ...children);

/** @type {Map<string, boolean>} the folds that a person has opened or closed */
const folds = new Map();

/**
 * What a closed fold holds is neither drawn nor loaded.
 * @param {string} key
 * @param {Content} summary
 * @param {() => Content} content
 */
export function fold(key, summary, content, startsOpen = false) {
  const open = folds.get(key) ?? startsOpen;
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    folds.set(key, !open);
    redraw();
  };
  return el('details', { key, open }, el('summary', { onclick }, summary), open && content());
}

/** @type {Map<string, number>} how far a person has extended each list */
const extents = new Map();

/** @type {Set<string>} the lists whose end was left out when they were last drawn */
export const cutShort = new Set();

/**
 * The start of a long list, and a line that says how much is left and shows more.
 * @template Item
 * @param {string} key
 * @param {Item[]} items
 * @param {number} step
 * @param {number} atLeast
 * @returns {{shown: Item[], more: Child}}
 */
export function paged(key, items, step, atLeast = 0) {
  const shown = items.slice(0, Math.max(extents.get(key) ?? step, Math.ceil(atLeast / step) * step));
  if (shown.length < items.length) cutShort.add(key);
  else cutShort.delete(key);
  const extend = () => {
    extents.set(key, 2 * shown.length);
    redraw();
  };
  const more = shown.length < items.length && el('.row.more', {},
    el('span.muted', {}, t('list.shown', { shown: number(shown.length), total: number(items.length) })),
    button(t('list.more'), extend, { id: `more-${key}`, tone: 'small' }));
  return { shown, more };
}
