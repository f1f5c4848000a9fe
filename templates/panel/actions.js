// Everything that asks the server and then changes the state.
/** @import {Changes, Detail} from './types.js' */
import { get, post, reasonOf, Refusal } from './api.js';
import { currentTab, listedNames, readerLang, redraw, state } from './state.js';
import { toast } from './widgets.js';
import { t } from './words.js';

const CONFLICT = 409;

let changing = false;
let lastSeen = '';

/**
 * @param {string} name
 * @returns {Promise<Detail>}
 */
async function detailOf(name) {
  const [review, changes] = await Promise.all([get('review', { name }), currentTab() === 'skills' ? get('history', { name }) : []]);
  return { ...review, changes };
}

/** @param {string} name or "" for nothing */
export async function select(name) {
  state.selected = name;
  state.mode = 'read';
  state.detailError = '';
  if (state.detail?.name !== name) state.detail = undefined;
  try {
    const detail = name ? await detailOf(name) : undefined;
    if (state.selected === name) state.detail = detail;
  } catch (error) {
    if (state.selected === name) state.detailError = reasonOf(error);
  }
  const movedOn = state.selected !== name || state.mode !== 'read';
  if (movedOn) return;
  redraw();
  document.querySelector('.list [aria-current]')?.scrollIntoView({ block: 'nearest' });
}

const isBusy = () => state.mode !== 'read' || changing || Boolean(document.activeElement?.matches('input, select, textarea'));

/**
 * Loads the snapshot and shows it. A poll leaves the page alone while someone
 * is typing, and never swaps the proposal that they are reading.
 * @param {'asked' | 'poll'} cause
 */
export async function refresh(cause) {
  const isPoll = cause === 'poll';
  const wouldDisturb = () => isPoll && isBusy();
  if (wouldDisturb()) return;
  const place = Math.max(listedNames().indexOf(state.selected), 0);
  try {
    const data = await get('snapshot', { project: state.project, lang: state.lang });
    const seen = JSON.stringify(data);
    const nothingNew = isPoll && seen === lastSeen && !state.loadError;
    if (wouldDisturb() || nothingNew) return;
    lastSeen = seen;
    state.data = data;
    state.loadError = '';
    state.lang = data.language === 'auto' ? readerLang : data.language;
  } catch (error) {
    if (wouldDisturb()) return;
    state.loadError = reasonOf(error);
    redraw();
    return;
  }
  const names = listedNames();
  const stays = names.includes(state.selected);
  if (!stays) { // its name may come back with other content
    state.selected = '';
    state.detail = undefined;
  }
  redraw();
  if (stays && !isPoll) await select(state.selected);
  else if (!stays && names.length > 0) await select(names[Math.min(place, names.length - 1)]);
}

/**
 * Makes one change, says how it went, and shows the result.
 * @template {keyof Changes} Route
 * @param {Route} route
 * @param {Changes[Route]['body']} body
 * @param {string} done what to say if it worked
 * @returns {Promise<Changes[Route]['answer'] | undefined>} undefined if it was refused
 */
export async function change(route, body, done) {
  if (changing) return undefined;
  changing = true;
  try {
    const { answer, notice } = await post(route, body);
    if (notice) toast(`${done}\n${notice}`, 'notice');
    else toast(done, 'good');
    state.mode = 'read';
    await refresh('asked');
    return answer;
  } catch (error) {
    const changedMeanwhile = error instanceof Refusal && error.status === CONFLICT;
    toast(changedMeanwhile ? t('error.changed') : reasonOf(error), 'bad');
    const isEditing = state.mode === 'edit' || state.mode === 'triggers';
    if (!isEditing) await refresh('asked'); // an edit in progress is never thrown away
    return undefined;
  } finally {
    changing = false;
  }
}
