// What the queue and the skills have in common: a list beside the selected item.
/** @import {Child, Content} from '../dom.js' */
/** @import {Detail, Proposal} from '../types.js' */
/** @import {Tone} from '../widgets.js' */
import { el } from '../dom.js';
import { isHeld } from '../drafts.js';
import { listedNames } from '../lists.js';
import { moveBy, select } from '../loading.js';
import { state } from '../state.js';
import { button, emptyState, paged, pill, working } from '../widgets.js';
import { t, term } from '../words.js';
import { unsavedPill } from './forms.js';

const ROWS = 200;

/**
 * The rows that are shown always take in the selected one.
 * @template {{name: string}} Item
 * @param {Item[]} items
 */
export const pageOf = (items) => paged(state.tab, items, ROWS, items.findIndex(({ name }) => name === state.selected) + 1);

/**
 * @param {string} name
 * @param {Content} tags
 * @param {{tick?: Child, note?: string, open?: () => void}} extras
 */
export const listRow = (name, tags, { tick, note, open = () => select(name) } = {}) => el('.item', { id: `item-${name}`, 'aria-current': name === state.selected && 'true' },
  tick,
  el('button', { onclick: open }, el('b', {}, name), el('span.row', {}, tags, unsavedPill(name)), note && el('span.muted', {}, note)));

/**
 * @param {Content} rows
 * @param {Content} pane
 * @param {Child} [footer]
 */
export const splitView = (rows, pane, footer) => el('.split', {},
  el('.card.side', {}, el('.list', {}, rows), el('.foot', {}, footer || el('span.muted', {}, t('list.move'), el('kbd', {}, 'j'), el('kbd', {}, 'k')))),
  el('.stack', {}, pane));

/** @param {(detail: Detail) => Content} view */
export function detailPane(view) {
  const { detail, detailError, selected } = state;
  if (selected && !listedNames().includes(selected) && !isHeld()) {
    return emptyState(t('list.gone', { name: selected }), t('list.goneWhy'), button(t('list.next'), () => moveBy(1), { id: 'next' }));
  }
  return [
    detailError && el('p.notice.bad', { role: 'alert' }, detailError),
    detail ? el('article.card', { id: 'detail', key: detail.name }, view(detail)) : !detailError && working(t('frame.loading')),
  ];
}

/**
 * The name and the controls, which stay in sight while the rest scrolls.
 * @param {string} title
 * @param {Content} facts
 * @param {Content} controls
 */
export const detailHead = (title, facts, controls) => el('.head', {}, el('div', {}, el('h2', {}, title), el('.row.muted', {}, facts)), controls);

/** @type {Partial<Record<string, Tone>>} */
const KIND_TONES = { conflict: 'bad', removal: 'bad', unreviewed: 'warn', retirement: 'muted' };

/** @param {string} kind */
export const kindPill = (kind) => pill(term('kind', kind), KIND_TONES[kind] ?? 'accent');

/** @param {Proposal} proposal */
export const proposalPill = ({ kind, removes }) => kindPill(removes && kind === 'incoming' ? 'removal' : kind);
