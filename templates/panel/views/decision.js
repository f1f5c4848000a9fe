// The controls that approve or reject a proposal.
/** @import {Approval, Outcome, Reading} from '../types.js' */
import { change } from '../actions.js';
import { el } from '../dom.js';
import { ask } from '../messages.js';
import { teamRemotes } from '../state.js';
import { action, button } from '../widgets.js';
import { t } from '../words.js';
import { editButton } from './editor.js';
import { unshownParts } from './files.js';
import { askIfMidWord, oneLineForm, openForm } from './forms.js';

const NAMED = 10;

/**
 * @param {Outcome} outcome
 * @param {Approval} how
 */
function wordsFor({ name, result }, { side, to = '' }) {
  if (result === 'removed') return t('decide.removed', { name });
  if (result === 'joined') return t('decide.joined');
  if (result === 'approved and shared') return t('decide.approvedAndShared', { name, to });
  return t(side ? `decide.settled.${side}` : 'decide.approved', { name });
}

/**
 * @param {Reading} proposal
 * @param {Approval} how
 */
const approve = ({ name, token }, how = {}) => change('promote', { name, token, ...how }, (outcome) => wordsFor(outcome, how));

/**
 * Asks first if some of what would be approved has not been shown.
 * @param {Reading[]} proposals
 * @param {() => unknown} then
 */
export function onceRead(proposals, then) {
  const unshown = proposals.flatMap((proposal) => unshownParts(proposal).map((part) => `${proposal.name}: ${part}`));
  if (unshown.length === 0) return then();
  const [shown, more] = [unshown.slice(0, NAMED), unshown.length - NAMED];
  const body = [el('ul.rows', {}, shown.map((part) => el('li', {}, part))), more > 0 && el('p.muted', {}, t('unread.more', { n: more }))];
  return ask({ title: t('unread.ask'), body, yes: t('unread.approve'), then });
}

/**
 * @param {Reading} proposal
 * @param {Approval} how
 */
export const approveOnceRead = (proposal, how = {}) => onceRead([proposal], () => approve(proposal, how));

/** @param {Reading} proposal */
export const isBlocked = ({ checks }) => checks.some((check) => check.blocking && !check.passed);

/** @param {Reading} proposal */
export function choices(proposal) {
  const { kind, origin, removes, needsSide, token: on } = proposal;
  const disabled = isBlocked(proposal);
  const isAlias = kind === 'alias';
  const canReject = kind !== 'conflict' || origin !== 'team';
  const teams = origin !== 'team' && !removes && !needsSide && !isAlias ? teamRemotes() : [];
  const askFirst = () => ask({ title: t('alias.ask'), body: el('p', {}, t('alias.outcome')), yes: t('decide.approve'), then: () => approve(proposal) });
  return el('.row', {},
    !needsSide && action(t(removes ? 'decide.remove' : 'decide.approve'), isAlias ? askFirst : () => approveOnceRead(proposal), {
      id: 'approve', on, key: 'a', tone: removes ? 'danger' : 'primary', disabled,
    }),
    kind === 'conflict' && [
      action(t('decide.ours'), () => approve(proposal, { side: 'ours' }), { id: 'ours', on, key: 'o' }),
      action(t('decide.theirs'), () => approveOnceRead(proposal, { side: 'theirs' }), { id: 'theirs', on, key: 't' })],
    teams.map(({ name: to }) => action(teams.length === 1 ? t('decide.approveAndShare') : t('decide.approveAndShareWith', { to }),
      () => approveOnceRead(proposal, { share: true, to }), { id: `share-${to}`, on, key: teams.length === 1 ? 's' : '', disabled })),
    !isAlias && editButton(proposal),
    canReject && button(t(removes ? 'decide.keep' : 'decide.reject'), () => openForm('reject', proposal, { line: '' }), { id: 'reject', key: 'r', tone: removes ? '' : 'danger' }));
}

/** @param {Reading} proposal */
export function rejectionForm(proposal) {
  const { name, token } = proposal;
  return oneLineForm('reject', proposal, { label: t(proposal.removes ? 'decide.keep' : 'decide.reject'), hint: t('decide.reasonHint'), tone: 'danger' }, (reason, close) => {
    const reject = () => change('reject', { name, token, reason }, () => {
      close();
      return t(proposal.removes ? 'decide.kept' : 'decide.rejected', { name });
    });
    askIfMidWord({ key: 'r', reason, title: t('decide.rejectAsk', { name }), yes: t('decide.reject') }, reject);
  });
}
