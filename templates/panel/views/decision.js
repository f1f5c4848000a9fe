// The controls that approve or reject a proposal.
/** @import {Approval, Outcome, Reading} from '../types.js' */
import { change } from '../actions.js';
import { el } from '../dom.js';
import { ask } from '../messages.js';
import { teamRemotes } from '../state.js';
import { action } from '../widgets.js';
import { t } from '../words.js';
import { editButton } from './editor.js';
import { oneLineForm, openForm } from './forms.js';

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
export const approve = ({ name, token }, how = {}) => change('promote', { name, token, ...how }, (outcome) => wordsFor(outcome, how));

/** @param {Reading} proposal */
export const isBlocked = ({ checks }) => checks.some((check) => check.blocking && !check.passed);

/** @param {Reading} proposal */
export function choices(proposal) {
  const { kind, origin, token: on } = proposal;
  const disabled = isBlocked(proposal);
  const isAlias = kind === 'alias';
  const canReject = kind !== 'conflict' || origin !== 'team';
  const teams = origin !== 'team' && kind !== 'retirement' && !isAlias ? teamRemotes() : [];
  const askFirst = () => ask({ title: t('alias.ask'), body: el('p', {}, t('alias.outcome')), yes: t('decide.approve'), then: () => approve(proposal) });
  return el('.row', {},
    action(t('decide.approve'), isAlias ? askFirst : () => approve(proposal), { id: 'approve', on, key: 'a', tone: 'primary', disabled }),
    kind === 'conflict' && [
      action(t('decide.ours'), () => approve(proposal, { side: 'ours' }), { id: 'ours', on, key: 'o' }),
      action(t('decide.theirs'), () => approve(proposal, { side: 'theirs' }), { id: 'theirs', on, key: 't' })],
    teams.map(({ name: to }) => action(teams.length === 1 ? t('decide.approveAndShare') : t('decide.approveAndShareWith', { to }),
      () => approve(proposal, { share: true, to }), { id: `share-${to}`, on, key: teams.length === 1 ? 's' : '', disabled })),
    !isAlias && editButton(proposal),
    canReject && action(t('decide.reject'), () => openForm('reject', proposal, { line: '' }), { id: 'reject', on, key: 'r', tone: 'danger' }));
}

/** @param {Reading} proposal */
export function rejectionForm(proposal) {
  const { name, token } = proposal;
  return oneLineForm('reject', proposal, { label: t('decide.reject'), hint: t('decide.reasonHint'), tone: 'danger' }, (reason, close) => (
    change('reject', { name, token, reason }, () => {
      close();
      return t('decide.rejected', { name });
    })));
}
