// The controls that approve, reject or edit a proposal.
/** @import {Mode} from '../state.js' */
/** @import {Approval, Review, Status} from '../types.js' */
import { change } from '../actions.js';
import { el } from '../dom.js';
import { redraw, state } from '../state.js';
import { button } from '../widgets.js';
import { t } from '../words.js';

/**
 * @param {Review} proposal
 * @param {Status} status
 */
export function decisionView(proposal, status) {
  switch (state.mode) {
    case 'reject': return rejectionForm(proposal);
    case 'edit': return editor(proposal);
    case 'triggers': return undefined;
    case 'read': return choices(proposal, status);
  }
}

/**
 * @param {Review} proposal
 * @param {Approval} [how]
 */
export const approve = ({ name, token }, how) => change('promote', { name, token, ...how }, t('decide.approved', { name }));

/** @param {Mode} mode */
function enter(mode) {
  state.mode = mode;
  redraw();
  const field = document.querySelector('#detail textarea, #reason');
  if (field instanceof HTMLElement) field.focus();
}

const cancelButton = () => button(t('decide.cancel'), () => enter('read'));

/**
 * @param {Review} proposal
 * @param {Status} status
 */
function choices(proposal, { remotes = [] }) {
  const disabled = proposal.checks.some((check) => check.blocking && !check.passed);
  const isConflict = proposal.kind === 'conflict';
  const isAlias = proposal.kind === 'alias';
  const canReject = !isConflict || proposal.origin !== 'team';
  const teams = remotes.filter(({ followed }) => !followed);
  const canShare = proposal.origin !== 'team' && proposal.kind !== 'retirement' && !isAlias;
  return el('.row', {},
    isConflict && button(t('decide.ours'), () => approve(proposal, { side: 'ours' }), { key: 'o', id: 'ours' }),
    isConflict && button(t('decide.theirs'), () => approve(proposal, { side: 'theirs' }), { key: 't', id: 'theirs' }),
    button(t('decide.approve'), () => approve(proposal), { key: 'a', tone: 'primary', id: 'approve', disabled }),
    canShare && teams.map(({ name: to }) => (teams.length === 1
      ? button(t('decide.approveAndShare'), () => approve(proposal, { share: true, to }), { key: 's', disabled })
      : button(t('decide.approveAndShareWith', { to }), () => approve(proposal, { share: true, to }), { id: `share-${to}`, disabled }))),
    canReject && button(t('decide.reject'), () => enter('reject'), { key: 'r', tone: 'danger', id: 'reject' }),
    !isAlias && button(t('decide.edit'), () => enter('edit'), { key: 'e', id: 'edit' }));
}

/** @param {Review} proposal */
function rejectionForm({ name, token }) {
  const reason = el('input.grow', { id: 'reason', placeholder: t('decide.reasonHint'), 'aria-label': t('decide.reason') });
  const reject = () => change('reject', { name, token, reason: reason.value }, t('decide.rejected', { name }));
  reason.onkeydown = (event) => {
    if (event.key === 'Enter' && !event.isComposing) void reject();
  };
  return el('.row', {}, reason, button(t('decide.reject'), reject, { tone: 'danger', id: 'confirm' }), cancelButton());
}

/** @param {Review} proposal */
function editor({ name, token, files }) {
  const areas = Object.entries(files).map(([file, value]) => ({ file, area: el('textarea', { value, spellcheck: false, 'aria-label': file }) }));
  const save = () => change('edit', { name, token, files: Object.fromEntries(areas.map(({ file, area }) => [file, area.value])) }, t('decide.saved'));
  const form = el('.stack', {},
    areas.flatMap(({ file, area }) => [el('h3', {}, file), area]),
    el('.row', {}, button(t('decide.save'), save, { tone: 'primary', id: 'save' }), cancelButton(), el('span.muted', {}, 'Ctrl+Enter')));
  form.onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void save();
  };
  return form;
}
