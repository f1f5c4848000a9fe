// Approving several proposals at once, after all of them have been shown on one page.
/** @import {Outcome, Proposal} from '../types.js' */
import { change } from '../actions.js';
import { el } from '../dom.js';
import { lookUp } from '../lookup.js';
import { redraw, state } from '../state.js';
import { action, button, working } from '../widgets.js';
import { t } from '../words.js';
import { onceRead } from './decision.js';
import { hasUnsavedEdit } from './forms.js';
import { contentView, factsOf } from './proposal.js';
import { detailHead } from './split.js';

/** @type {Map<string, string>} each ticked name with its token. A proposal that changes is no longer ticked. */
const ticks = new Map();

/** @type {string | undefined} what was selected when the page of them all was opened. Moving on closes it. */
let openedAt;

/** @param {Proposal} proposal */
const canBeTicked = ({ name, kind }) => kind !== 'conflict' && kind !== 'alias' && !hasUnsavedEdit(name);

/** @param {Proposal} proposal */
const isTicked = (proposal) => ticks.get(proposal.name) === proposal.token && canBeTicked(proposal);

/**
 * @param {Proposal[]} proposals
 * @param {string} label
 */
export function tickBox(proposals, label) {
  const tickable = proposals.filter(canBeTicked);
  const checked = tickable.length > 0 && tickable.every(isTicked);
  const onchange = () => {
    for (const { name, token } of tickable) {
      if (checked) ticks.delete(name);
      else ticks.set(name, token);
    }
    redraw();
  };
  return el('input', { type: 'checkbox', checked, onchange, disabled: tickable.length === 0, 'aria-label': label, 'aria-keyshortcuts': label === state.selected && 'x' });
}

export function closeSelection() {
  openedAt = undefined;
}

function clear() {
  ticks.clear();
  closeSelection();
  redraw();
}

function open() {
  openedAt = state.selected;
  redraw();
  scrollTo(0, 0);
}

/** @param {Proposal[]} queue */
export function selectionBar(queue) {
  const n = queue.filter(isTicked).length;
  return n > 0 && el('.row.between', {},
    button(t('selection.open', { n }), open, { id: 'open-selection', key: 'v' }),
    button(t('selection.clear'), clear, { id: 'clear-selection' }));
}

/** @param {Outcome[]} outcomes */
function report(outcomes) {
  const left = outcomes.filter(({ result }) => result === 'left waiting');
  ticks.clear();
  closeSelection();
  const summary = t('selection.approved', { n: outcomes.length - left.length, total: outcomes.length });
  return [summary, ...left.map(({ name, detail }) => `${name}: ${detail}`)].join('\n');
}

/**
 * Is shown in place of the selected proposal.
 * @param {Proposal[]} queue
 */
export function selectionPane(queue) {
  const selection = queue.filter(isTicked).map(({ name, token }) => ({ name, token }));
  if (selection.length === 0 || openedAt !== state.selected) closeSelection();
  if (openedAt === undefined) return undefined;
  const readings = selection.map(({ name, token }) => {
    const { answer, error } = lookUp('review', { name, shown: token }, { slot: name });
    return { name, error, reading: answer?.token === token ? answer : undefined };
  });
  const approveAll = () => onceRead(readings.flatMap(({ reading }) => reading ?? []), () => change('approve', { selection }, report));
  const n = selection.length;
  return el('article.card', { id: 'selection' },
    detailHead(t('selection.title', { n }), t('selection.about'), el('.row', {},
      action(t('selection.approve', { n }), approveAll, {
        id: 'approve-selection', key: 'a', tone: 'primary', on: JSON.stringify(readings.map(({ reading }) => reading?.token)), disabled: readings.some(({ reading }) => !reading),
      }))),
    readings.map(({ name, error, reading }) => el('section.stack.one-of-many', { key: name },
      el('div', {}, el('h2', {}, name), reading && el('.row.muted', {}, factsOf(reading))),
      reading ? contentView(reading, false) : error ? el('p.notice.bad', {}, error) : working(t('frame.loading')))));
}
