// One live skill: its files, its effect and its history, and all that can be done to it.
/** @import {Content} from '../dom.js' */
/** @import {Change, Detail, Effect, Share, Skill} from '../types.js' */
/** @import {Tone} from '../widgets.js' */
import { askAboutDoubts, change } from '../actions.js';
import { el } from '../dom.js';
import { formInView } from '../drafts.js';
import { ago, brief } from '../format.js';
import { CHECKLISTS } from '../lists.js';
import { addressOf, state, teamRemotes } from '../state.js';
import { action, button, fold, inline, pill, section, track } from '../widgets.js';
import { t } from '../words.js';
import { acknowledgement, hasUnseenChange, unseenChange } from './changed.js';
import { approveOnceRead, isBlocked } from './decision.js';
import { diffView } from './diff.js';
import { editButton, editorView, fileEditor } from './editor.js';
import { filesView } from './files.js';
import { askIfMidWord, oneLineForm, openForm } from './forms.js';
import { changesView, failedChecks } from './proposal.js';
import { detailHead, kindPill } from './split.js';
import { triggersEditor, triggersSection } from './triggers.js';

/** The server sends no more. */
const HISTORY_ROWS = 30;

/** @param {Skill} skill */
function standing({ fault, reviewed }) {
  if (fault) return pill(t('skills.invalid'), 'bad');
  return reviewed ? pill(t('skills.reviewed'), 'good') : kindPill('unreviewed');
}

/** @param {Skill} skill */
export const skillTags = (skill) => [
  standing(skill), skill.withheld && pill(t('skills.withheld'), 'bad'), skill.shared && pill(t('skills.shared'), 'accent'), skill.idle && pill(t('skills.idle'), 'warn'),
  el('span.muted', {}, [skill.source, brief(skill.scope)].filter(Boolean).join(' · ')),
];

/** @param {Detail} detail */
export function skillView(detail) {
  const { name, waits, why, live: skill } = detail;
  if (!skill) return undefined;
  const head = (/** @type {Content} */ controls) => detailHead(name, [skillTags(skill), el('span', {}, '· ', t('skills.uses', { n: skill.uses }))], controls);
  const open = formInView();
  if (open === 'edit') return editorView(detail, head);
  if (open === 'triggers') return triggersEditor(detail, head);
  const buttons = () => (hasUnseenChange(detail) ? acknowledgement(detail) : choices(detail, skill));
  const controls = open === 'forget' ? forgetForm : open === 'scope' ? scopeForm : buttons;
  return [
    head(controls(detail)),
    unseenChange(detail),
    skill.fault && el('p.notice.bad', {}, skill.fault),
    why && el('p.notice.warn', {}, why),
    detail.kind === 'unreviewed' && [failedChecks(detail), changesView(detail)],
    waits && el('p.notice.warn', {}, t('skills.changeWaits'), el('a', { href: addressOf('review', name) }, t('skills.reviewIt'))),
    skill.effect && effectView(skill.effect),
    filesView(detail, { open: 1, edit: waits ? undefined : fileEditor(detail) }),
    triggersSection(detail, !waits),
    section(t('skills.history'), el('ul.rows', {}, detail.changes.map((one, i) => changeRow(detail, one, detail.changes.slice(0, i)))),
      detail.changes.length >= HISTORY_ROWS && el('p.muted', {}, inline(t('skills.olderHistory', { name })))),
  ];
}

/**
 * @param {Detail} detail
 * @param {Skill} skill
 */
function choices(detail, skill) {
  const { name, token: on } = detail;
  const unshare = () => change('unshare', { name }, () => t('skills.unshared', { name }));
  return el('.row', {},
    detail.kind === 'unreviewed' && action(t('decide.approve'), () => approveOnceRead(detail), { id: 'approve', on, key: 'a', tone: 'primary', disabled: isBlocked(detail) }),
    !detail.waits && editButton(detail),
    name !== CHECKLISTS && button(t('skills.rescope'), () => openForm('scope', detail, { line: '' }), { id: 'scope' }),
    skill.reviewed && shareButtons(detail, skill),
    skill.shared && action(t('skills.unshare'), unshare, { id: 'unshare', on }),
    button(t('skills.forget'), () => openForm('forget', detail, { line: '' }), { id: 'forget', key: 'f', tone: 'danger' }));
}

/**
 * @param {Detail} detail
 * @param {Skill} skill
 */
function shareButtons({ name, token: on, doubts }, { source }) {
  const teams = teamRemotes();
  if (teams.length === 0) return button(t('skills.shareNeedsTeam'), () => location.assign(addressOf('sources')), { id: 'add-team' });
  return teams.filter((team) => !source.split(', ').includes(team.name)).map(({ name: to }) => {
    const share = () => change('share', { name, to }, () => t('skills.willBeShared', { name, to }));
    const label = teams.length === 1 ? t('skills.share') : t('skills.shareWith', { to });
    return action(label, doubts ? () => askAboutDoubts(name, doubts, share) : share, { id: `share-${to}`, on, key: teams.length === 1 ? 's' : '' });
  });
}

/** @param {Detail} detail */
function forgetForm(detail) {
  const { name } = detail;
  return oneLineForm('forget', detail, { label: t('skills.forget'), hint: t('skills.forgetHint'), tone: 'danger' }, (reason, close) => {
    const forget = () => change('forget', { name, reason }, () => {
      close();
      return t('skills.forgot', { name });
    });
    askIfMidWord({ key: 'f', reason, title: t('skills.forgetAsk', { name }), yes: t('skills.forget') }, forget);
  });
}

/** @param {Detail} detail */
function scopeForm(detail) {
  const { name } = detail;
  const scopes = ['global', ...state.data?.projects.map((project) => project.name) ?? []];
  return [
    oneLineForm('scope', detail, { label: t('settings.apply'), hint: t('skills.scopeHint'), list: 'scopes', tone: 'primary' }, (typed, close) => (
      change('scope', { name, scope: typed }, ({ scope }) => {
        close();
        return t('skills.rescoped', { name, scope: brief(scope) });
      }))),
    el('datalist', { id: 'scopes' }, scopes.map((value) => el('option', { value }))),
  ];
}

/**
 * @param {Detail} detail
 * @param {Change} one
 * @param {Change[]} later
 */
function changeRow({ name, token }, { action: kind, story, author, time, commit, diff }, later) {
  const short = commit.slice(0, 8);
  const label = [story, el('span.muted', {}, ` · ${author} · ${ago(time)} · ${short}`)];
  const leftAnOlderVersion = kind !== 'forget' && kind !== 'retire' && later.some((next) => next.diff);
  const rollBack = () => change('rollback', { name, commit }, ({ result }) => t(result === 'unchanged' ? 'skills.sameVersion' : 'skills.rolledBack', { name, commit: short }));
  return el('li.change', { key: commit },
    diff ? fold(`${name}@${commit}`, label, () => diffView(`${name}@${commit}`, diff)) : el('div', {}, label),
    diff && leftAnOlderVersion && action(t('skills.rollBack'), rollBack, { id: `rollback-${commit}`, on: token, tone: 'small' }));
}

/** @param {Effect} effect */
const effectView = ({ before, after, enough }) => section(t('effect.title'),
  el('.bars.effect', {}, effectBar(t('effect.before'), before, 'bad'), effectBar(t('effect.after'), after, 'good')),
  el('p.muted', {}, t('effect.about'), ' ', !enough && t('effect.tooFew')));

/**
 * @param {string} label
 * @param {Share} share
 * @param {Tone} tone
 */
const effectBar = (label, { hit, sessions }, tone) => [
  el('span', {}, label),
  track(sessions && hit / sessions, tone),
  el('span', {}, sessions ? [el('b', {}, `${Math.round((100 * hit) / sessions)}%`), el('span.muted', {}, ` ${hit}/${sessions}`)] : el('span.muted', {}, t('effect.noSessions'))),
];
