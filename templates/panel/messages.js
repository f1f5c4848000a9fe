// What the page tells a person, and what it asks them.
/** @import {Content} from './dom.js' */
import { el } from './dom.js';
import { redraw, state } from './state.js';
import { action, button, working } from './widgets.js';
import { t } from './words.js';

/** @typedef {{text: string, notice?: string, undo?: () => unknown}} Toast */

/**
 * What was done stays, with its Undo, while something else goes wrong.
 * @type {Map<'good' | 'bad', Toast & {serial: number}>}
 */
const toasts = new Map();
let serial = 0;

const BRIEF_MS = 4000;
const LASTING_MS = 30_000;

/**
 * @param {'good' | 'bad'} tone
 * @param {Toast} toast
 */
export function tell(tone, toast) {
  const mine = { ...toast, serial: ++serial };
  if (tone === 'good') toasts.clear();
  toasts.set(tone, mine);
  setTimeout(() => toasts.get(tone) === mine && dismiss(tone), tone === 'bad' || toast.undo || toast.notice ? LASTING_MS : BRIEF_MS);
}

/** @param {'good' | 'bad'} tone */
function dismiss(tone) {
  toasts.delete(tone);
  redraw();
}

export const toastsView = () => el('div', { id: 'toast', role: 'status' }, /** @type {const} */ (['bad', 'good']).map((tone) => {
  const toast = toasts.get(tone);
  return toast && el(`.toast.${tone}`, { key: String(toast.serial) },
    el('.grow', {}, toast.text, toast.notice && el('.muted', {}, toast.notice)),
    toast.undo && action(t('undo.do'), toast.undo, { id: 'undo', key: 'u' }),
    el('button.plain', { onclick: () => dismiss(tone), 'aria-label': t('frame.close') }, '✕'));
}), state.changing > 0 && el('.toast.slow.accent', {}, working(t('frame.waiting'))));

/** @typedef {{title: string, body: Content, yes: string, then: () => unknown}} Question */

/** @type {Question | undefined} */
let question;

/** @param {Question} [next] or nothing, to close the one that is open */
export function ask(next) {
  question = next;
  redraw();
}

export function questionView() {
  if (!question) return undefined;
  const { title, body, yes, then } = question;
  const agree = () => {
    ask();
    then();
  };
  return el('dialog.card', { id: 'question', onclose: () => ask(), 'aria-label': title },
    el('h2', {}, title), body,
    el('.row.end', {}, button(t('decide.cancel'), () => ask(), { id: 'no' }), action(yes, agree, { id: 'yes', tone: 'danger' })));
}
