// The queue, by project and source.
/** @import {Group} from '../lists.js' */
/** @import {Doubted, Proposal, Snapshot} from '../types.js' */
import { askAboutDoubts, doubtsView } from '../actions.js';
import { el } from '../dom.js';
import { isHeld } from '../drafts.js';
import { brief } from '../format.js';
import { queueGroups } from '../lists.js';
import { select } from '../loading.js';
import { button, emptyState, pill } from '../widgets.js';
import { t, term } from '../words.js';
import { proposalView } from './proposal.js';
import { closeSelection, selectionBar, selectionPane, tickBox } from './selection.js';
import { detailPane, listRow, pageOf, proposalPill, splitView } from './split.js';

/** @param {Snapshot} data */
export function reviewView({ queue, doubts = [] }) {
  const groups = queueGroups();
  const inOrder = groups.flatMap(({ proposals }) => proposals);
  const { shown, more } = pageOf(inOrder);
  const rows = [true, false].map((waits) => partView(waits, groups.filter((group) => group.waits === waits), new Set(shown)));
  return el('.stack', {},
    doubts.map(doubtedEdit),
    queue.length === 0 && !isHeld()
      ? emptyState(t('review.empty'), t('review.emptyNext'))
      : splitView([rows, more], selectionPane(inOrder) ?? detailPane(proposalView), selectionBar(inOrder)));
}

/**
 * @param {boolean} waits
 * @param {Group[]} groups
 * @param {Set<Proposal>} shown
 */
function partView(waits, groups, shown) {
  const count = groups.reduce((sum, { proposals }) => sum + proposals.length, 0);
  return count > 0 && el('section', {},
    el('h2', {}, t(waits ? 'review.waiting' : 'review.unreviewed'), pill(count, waits ? 'accent' : 'muted')),
    groups.map((group) => groupView(group, group.proposals.filter((proposal) => shown.has(proposal)))));
}

/**
 * @param {Group} group
 * @param {Proposal[]} shown
 */
function groupView({ key, scope, origin, source }, shown) {
  const title = [scope && brief(scope), source ? t('review.from', { source }) : term('origin', origin)].filter(Boolean).join(' · ');
  return shown.length > 0 && el('.group', { key }, el('label.muted', {}, tickBox(shown, title), title), shown.map(rowView));
}

/** @param {Proposal} proposal */
function rowView(proposal) {
  const open = () => {
    closeSelection();
    void select(proposal.name);
  };
  return listRow(proposal.name, proposal.kind !== 'unreviewed' && proposalPill(proposal), { tick: tickBox([proposal], proposal.name), open });
}

/** @param {Doubted} edit */
const doubtedEdit = ({ name, doubts }) => el('section.card', { key: name },
  el('.row.between', {},
    el('p.warn', {}, t('doubts.handEdit', { name })),
    button(t('doubts.decide'), () => askAboutDoubts(name, doubts), { id: `doubts-${name}` })),
  doubtsView(doubts));
