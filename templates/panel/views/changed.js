// What changed in a proposal or skill while it was open. Nothing is decided until its reader has seen that.
/** @import {Reading} from '../types.js' */
import { el } from '../dom.js';
import { lookUp } from '../lookup.js';
import { redraw, state } from '../state.js';
import { action, working } from '../widgets.js';
import { t } from '../words.js';
import { diffView } from './diff.js';

/** @param {Reading} reading */
export function hasUnseenChange({ name, version, token, kind }) {
  const { seen } = state;
  return seen?.name === name && (seen.version !== version || (seen.token !== token && kind !== 'reviewed'));
}

/**
 * @param {Reading} reading
 * @param {string} from
 * @param {string} title
 */
export function changedSince({ name, version }, from, title) {
  const { answer, pending, error } = lookUp('compare', { name, from, version });
  const difference = () => (answer?.diff ? diffView(`changed-${name}`, answer.diff) : el('p', {}, error ?? t('changed.base')));
  return el('.changed', { id: 'changed' }, el('b.warn', {}, title), pending ? working(t('frame.loading')) : difference());
}

/** @param {Reading} reading */
export const unseenChange = (reading) => hasUnseenChange(reading) && changedSince(reading, state.seen?.version ?? '', t('changed.title'));

/**
 * Stands in place of the controls.
 * @param {Reading} reading
 * @param {() => void} [then]
 */
export function acknowledgement({ token }, then) {
  const acknowledge = () => {
    state.seen = state.detail;
    redraw();
    then?.();
  };
  const show = () => document.getElementById('changed')?.scrollIntoView({ block: 'center' });
  return el('.row', {},
    action(t('changed.seen'), acknowledge, { id: 'seen', key: 'c', on: token }),
    el('button.plain.warn', { type: 'button', onclick: show }, t('changed.show')));
}
