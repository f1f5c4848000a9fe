// The live skills, each with its effect and history.
/** @import {Change, Detail, Effect, Share, Skill, Snapshot} from '../types.js' */
/** @import {Tone} from '../widgets.js' */
import { change, select } from '../actions.js';
import { el } from '../dom.js';
import { ago, brief } from '../format.js';
import { listedNames, matchingSkills, redraw, state } from '../state.js';
import { button, card, diffView, emptyState, inline, pill, track } from '../widgets.js';
import { t, term } from '../words.js';
import { approve } from './decision.js';
import { kindPill, MAX_LISTED, renderedSkill, splitView } from './split.js';
import { triggersSection } from './triggers.js';

/** @param {Snapshot} data */
export function skillsView({ skills, restorable, status: { remote } }) {
  return el('.stack', {},
    (skills.length > 0 || remote) && el('.row', {}, searchBox(), remote && button(t('skills.sync'), () => change('sync', {}, t('skills.synced')))),
    skillList(skills),
    restorable.length > 0 && card(t('skills.gone'), el('ul.rows', {}, restorable.slice(0, MAX_LISTED).map(restoreRow))));
}

/** @param {Skill[]} skills */
function skillList(skills) {
  const matches = matchingSkills();
  if (skills.length === 0) return emptyState(t('skills.empty'), t('skills.emptyNext'));
  if (matches.length === 0) return emptyState(t('skills.noMatch'), t('skills.noMatchNext'));
  return splitView(matches, skillTags, (detail) => {
    const skill = skills.find(({ name }) => name === detail.name);
    return skill && skillView(skill, detail);
  });
}

function searchBox() {
  const box = el('input.grow', {
    id: 'search', type: 'search', value: state.search, placeholder: `${t('skills.search')}  /`, 'aria-label': t('skills.search'), 'aria-keyshortcuts': '/',
  });
  /** @param {Event} event */
  const search = (event) => {
    if (event instanceof InputEvent && event.isComposing) return;
    state.search = box.value;
    redraw();
    const names = listedNames();
    if (!names.includes(state.selected)) void select(names[0] ?? '');
  };
  box.addEventListener('input', search);
  box.addEventListener('compositionend', search);
  return box;
}

/** @param {string} name */
const restoreRow = (name) => el('li.row', {},
  el('span.grow', {}, name),
  button(t('skills.restore'), () => change('restore', { name, project: state.project }, t('skills.restored', { name })), { id: `restore-${name}` }));

/** @param {Skill} skill */
function standing({ fault, reviewed }) {
  if (fault) return pill(t('skills.invalid'), 'bad');
  return reviewed ? pill(t('skills.reviewed'), 'good') : kindPill('unreviewed');
}

/** @param {Skill} skill */
const skillTags = (skill) => [standing(skill), skill.shared && pill(t('skills.shared'), 'accent'),
  skill.source && el('span.muted', {}, skill.source), skill.idle && pill(t('skills.idle'), 'warn'), el('span.muted', {}, brief(skill.scope))];

/**
 * @param {Skill} skill
 * @param {Detail} detail
 */
function skillView(skill, detail) {
  const { name } = skill;
  const hasProposal = detail.kind !== 'reviewed' && detail.kind !== 'unreviewed';
  return el('article.card', { id: 'detail' },
    el('div', {}, el('h2', {}, name), el('.row.muted', {}, skillTags(skill), '·', el('span', {}, t('skills.uses', { n: skill.uses })))),
    skill.fault && el('p.notice.bad', {}, skill.fault),
    hasProposal && el('p.notice.warn', {}, t('skills.changeWaits'), el('a', { href: '#review' }, t('skills.reviewIt'))),
    state.mode === 'read' && el('.row', {},
      detail.kind === 'unreviewed' && button(t('decide.approve'), () => approve(detail), { key: 'a', tone: 'primary', id: 'approve' }),
      skill.reviewed && shareButtons(skill),
      skill.shared && button(t('skills.unshare'), () => change('unshare', { name }, t('skills.unshared', { name })), { id: 'unshare' }),
      button(t('skills.forget'), () => change('forget', { name }, t('skills.forgot', { name })), { key: 'f', tone: 'danger', id: 'forget' })),
    el('p', {}, inline(skill.description)),
    !hasProposal && renderedSkill(detail),
    !hasProposal && triggersSection(detail),
    skill.effect && effectView(skill.effect),
    el('h3', {}, t('skills.history')),
    el('ul.rows', {}, detail.changes.map(changeRow)));
}

/** @param {Skill} skill */
function shareButtons({ name, shared, source }) {
  const remotes = state.data?.status.remotes?.filter(({ followed }) => !followed) ?? [];
  /** @param {string} to */
  const share = (to) => () => change('share', { name, to }, t('skills.willBeShared'));
  if (remotes.length <= 1) return !shared && button(t('skills.share'), share(''), { key: 's', id: 'share' });
  return remotes.filter((remote) => !source.split(', ').includes(remote.name))
    .map(({ name: to }) => button(t('skills.shareWith', { to }), share(to), { id: `share-${to}` }));
}

/** @param {Change} change */
function changeRow({ action, author, time, commit, diff }) {
  const label = [term('action', action), el('span.muted', {}, ` · ${author} · ${ago(time)} · ${commit.slice(0, 8)}`)];
  return el('li', {}, diff ? el('details', {}, el('summary', {}, label), diffView(diff)) : label);
}

/** @param {Effect} effect */
const effectView = ({ before, after, enough }) => el('.stack', {},
  el('h3', {}, t('effect.title')),
  el('.bars', {}, effectBar(t('effect.before'), before, 'bad'), effectBar(t('effect.after'), after, 'good')),
  !enough && el('p.muted', {}, t('effect.tooFew')));

/**
 * @param {string} label
 * @param {Share} share
 * @param {Tone} tone
 */
const effectBar = (label, { hit, sessions }, tone) => [
  el('span', {}, label),
  track(sessions && hit / sessions, tone),
  el('span.muted', {}, sessions ? `${Math.round((100 * hit) / sessions)}% (${hit}/${sessions})` : t('effect.noSessions')),
];
