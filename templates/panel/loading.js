// Keeps the state level with the server and with the address.
/** @import {Detail} from './types.js' */
import { get, reasonOf } from './api.js';
import { dropUntouched, isHeld, restoreDrafts } from './drafts.js';
import { listedNames } from './lists.js';
import { forgetFailures } from './lookup.js';
import { addressOf, readerLang, redraw, state, TABS } from './state.js';
import { t } from './words.js';

const POLL_MS = 3000;
const HUNG_MS = 5000;

// Only the latest request of each kind counts.
let snapshotTurn = 0;
let detailTurn = 0;

let pollTimer = 0;
let loadedAs = '';
let place = 0;

/** @type {Map<string, string>} what was selected in each tab when it was left */
const leftAt = new Map();

/** All that the snapshot says of the selected name. The detail is loaded again when that changes. */
function signature() {
  const { tab, selected, data } = state;
  const isSelected = (/** @type {{name: string}} */ { name }) => name === selected;
  return JSON.stringify([tab, selected, data?.head, data?.queue.find(isSelected), data?.skills.find(isSelected)]);
}

/**
 * @param {string} name
 * @returns {Promise<Detail>}
 */
async function detailOf(name) {
  if (state.tab === 'review') return { ...await get('review', { name }), changes: [] };
  const [skill, changes] = await Promise.all([get('skill', { name }), get('history', { name, lang: state.lang })]);
  return { ...skill, changes };
}

async function loadDetail() {
  const turn = ++detailTurn;
  const { selected } = state;
  const wanted = signature();
  try {
    const detail = listedNames().includes(selected) ? await detailOf(selected) : undefined;
    if (turn !== detailTurn || (!detail && isHeld())) return;
    [state.detail, state.detailError, loadedAs] = [detail, '', wanted];
    if (state.seen?.name !== detail?.name) state.seen = detail;
  } catch (error) {
    if (turn !== detailTurn) return;
    state.detailError = reasonOf(error);
    if (state.detail?.name !== selected) state.detail = undefined;
  }
}

/** @param {string} name */
export function choose(name) {
  if (name !== state.selected) dropUntouched();
  state.selected = name;
  history.replaceState(null, '', addressOf(state.tab, name));
}

/** @param {string} name */
export async function select(name) {
  choose(name);
  place = Math.max(listedNames().indexOf(name), 0);
  redraw();
  await loadDetail();
  redraw();
}

/** @param {number} step */
export function moveBy(step) {
  const names = listedNames();
  const next = names.includes(state.selected) ? names.indexOf(state.selected) + step : place + Math.min(step, 0);
  if (names.length > 0) void select(names[Math.max(0, Math.min(names.length - 1, next))]);
}

/** Selects the first of a list that has changed, unless the selection is still in it. */
export function relist() {
  const names = listedNames();
  if (names.includes(state.selected) || isHeld()) redraw();
  else void select(names[0] ?? '');
}

/**
 * Loads the snapshot and shows it. If what is selected has gone, the next takes its place, but not by a poll:
 * its reader would take the one for the other.
 * @param {'asked' | 'poll'} cause
 */
export async function refresh(cause) {
  const turn = ++snapshotTurn;
  clearTimeout(pollTimer);
  const report = (/** @type {string} */ trouble) => {
    if (turn !== snapshotTurn) return;
    state.trouble = trouble;
    redraw();
  };
  const hung = setTimeout(() => report(t('error.hung')), HUNG_MS);
  try {
    const data = await get('snapshot', { project: state.project, lang: state.lang });
    if (turn !== snapshotTurn) return;
    if (state.trouble || cause === 'asked') forgetFailures();
    restoreDrafts(data.status.root);
    [state.data, state.lang] = [data, data.language === 'auto' ? readerLang : data.language];
    const names = listedNames();
    const mayMoveOn = cause === 'asked' || !state.selected || names.length === 0;
    if (names.includes(state.selected)) place = names.indexOf(state.selected);
    else if (mayMoveOn && !isHeld()) choose(names[Math.min(place, names.length - 1)] ?? '');
    if (cause === 'asked' || signature() !== loadedAs) await loadDetail();
    report('');
  } catch (error) {
    report(reasonOf(error));
  } finally {
    clearTimeout(hung);
    if (turn === snapshotTurn) pollLater();
  }
}

function pollLater() {
  pollTimer = window.setTimeout(() => (document.hidden || state.changing > 0 ? pollLater() : refresh('poll')), POLL_MS);
}

/**
 * Goes to a tab, without loading it.
 * @param {typeof TABS[number]} tab
 * @param {string} name
 */
export function turnTo(tab, name) {
  const isAnother = tab !== state.tab;
  if (isAnother) {
    leftAt.set(state.tab, state.selected);
    detailTurn++;
    dropUntouched();
    [state.tab, state.detail, state.seen, state.detailError, place] = [tab, undefined, undefined, '', 0];
  }
  if (name) state.search = '';
  choose(name || (isAnother ? leftAt.get(tab) ?? '' : state.selected));
}

/** @param {string} url as it was followed, since a refresh may have rewritten the location by now */
export function followAddress(url) {
  const [tab, name = ''] = new URL(url).hash.slice(1).split('/');
  turnTo(TABS.find((known) => known === tab) ?? 'overview', name);
  redraw();
  return refresh('asked');
}
