// Syncing with one source after another, and how each stands, whoever synced it last.
/** @import {LastSync, Move, PassedOver, Remote, SyncReport} from '../types.js' */
/** @import {Tone} from '../widgets.js' */
import { post, reasonOf } from '../api.js';
import { el } from '../dom.js';
import { ago } from '../format.js';
import { refresh } from '../loading.js';
import { tell } from '../messages.js';
import { addressOf, redraw, state } from '../state.js';
import { link, paged, pill, working } from '../widgets.js';
import { t, term } from '../words.js';

const MOVES = 50;
const NAMES = 8;

/** @type {Map<string, {stage: 'queued' | 'running' | 'ended', report?: SyncReport, error?: string}>} by remote */
const exchanges = new Map();

export const isSyncing = () => [...exchanges.values()].some(({ stage }) => stage !== 'ended');

/** @type {Record<Move['direction'], Tone>} */
const TONES = { pull: 'good', push: 'good', review: 'warn', conflict: 'bad', refused: 'bad', 'left out': 'muted' };

/**
 * @param {Remote[]} remotes
 * @param {boolean} propose pushes to a branch of one's own
 */
export async function sync(remotes, propose = false) {
  exchanges.clear();
  for (const { name } of remotes) exchanges.set(name, { stage: 'queued' });
  for (const { name } of remotes) {
    exchanges.set(name, { stage: 'running' });
    redraw();
    const result = await post('sync', { name, propose }).then(({ answer, notice }) => ({ report: answer, error: notice }), (error) => ({ error: reasonOf(error) }));
    exchanges.set(name, { stage: 'ended', ...result });
  }
  await refresh('asked');
  sumUp(propose);
  redraw();
}

/** @param {string} name of a remote */
function hasFailed(name) {
  const { report } = exchanges.get(name) ?? {};
  return !report || Boolean(report.remotes[0].error);
}

/** @param {boolean} propose */
function sumUp(propose) {
  const failed = [...exchanges.keys()].filter(hasFailed);
  const moves = [...exchanges.values()].flatMap(({ report }) => report?.changes ?? []);
  const counts = Object.keys(TONES).flatMap((direction) => {
    const n = moves.filter((move) => move.direction === direction).length;
    return n > 0 ? [`${term('direction', direction)} ${n}`] : [];
  }).join(' · ');
  const wentWell = moves.every(({ direction }) => TONES[direction] !== 'bad');
  if (failed.length > 0) tell('bad', { text: t('sync.failed', { names: failed.join(', ') }), notice: exchanges.get(failed[0])?.error });
  else if (moves.length === 0) tell('good', { text: t('sync.level') });
  else if (!wentWell) tell('bad', { text: t('sync.partly', { counts }) });
  else tell('good', { text: t(propose ? 'sync.proposed' : 'sync.done', { counts }) });
}

/**
 * @param {LastSync} last
 * @returns {[string, Tone]}
 */
function standingOf({ time, error, changes, waiting }) {
  const conflicts = waiting.filter(({ direction }) => direction === 'conflict').length;
  const refused = changes.filter(({ direction }) => direction === 'refused').length;
  if (error) return [t('standing.failed'), 'bad'];
  if (conflicts > 0) return [t('standing.conflicts', { n: conflicts }), 'bad'];
  if (refused > 0) return [t('standing.refused', { n: refused }), 'bad'];
  if (waiting.length > 0) return [t('standing.waiting', { n: waiting.length }), 'warn'];
  return time ? [t('standing.synced', { when: ago(time) }), 'good'] : [t('standing.never'), 'warn'];
}

/** @param {LastSync} last */
export function syncPill(last) {
  const [standing, tone] = standingOf(last);
  return el(`a.pill.${tone}`, { id: `standing-${last.name}`, href: addressOf('sources'), title: last.error ?? '' }, `${last.name} · ${standing}`);
}

/** @param {string} name of a remote */
export function syncReport(name) {
  const { stage = 'ended' } = exchanges.get(name) ?? {};
  if (stage !== 'ended') return working(t(`sync.${stage}`));
  const last = state.data?.syncs.find((one) => one.name === name);
  if (!last) return undefined;
  const { time, error, waiting, changes, links, passedOver = [] } = last;
  const { shown, more } = paged(`moves-${name}`, [...waiting, ...changes], MOVES);
  return el('.part.report', { id: `report-${name}` },
    el('p.muted', {}, time ? t(error ? 'sync.lastTried' : 'sync.last', { when: ago(time) }) : t('sync.never')),
    error && el('p.notice.bad', {}, error),
    shown.map(moveRow), more,
    passedOver.map(passedOverRow),
    links.filter((url) => /^https?:\/\//.test(url)).map((url) => el('p', {}, link(url))));
}

/** @param {Move} move */
function moveRow({ name, direction, change = '', reason, leftOut = [] }) {
  const waits = direction === 'review' || direction === 'conflict';
  return el('.row', {},
    pill(term('direction', direction), TONES[direction]),
    waits ? el('a', { href: addressOf('review', name) }, name) : name,
    el('span.muted', {}, [reason || (change && term('change', change)), ...leftOut].filter(Boolean).join('; ')));
}

/** @param {PassedOver} passedOver */
function passedOverRow({ skills, reason }) {
  const names = skills.slice(0, NAMES).join(', ') + (skills.length > NAMES ? ', …' : '');
  return el('.row', {}, pill(t('sync.passedOver', { n: skills.length })), names, el('span.muted', {}, reason));
}
