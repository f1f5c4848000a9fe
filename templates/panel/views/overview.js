// The overview: what was captured, what keeps going wrong, and what agents are told.
/** @import {Count, Digest, Flow, Host, Pitfall, Snapshot, Time} from '../types.js' */
import { change } from '../actions.js';
import { el } from '../dom.js';
import { ago, brief, number } from '../format.js';
import { turnTo } from '../loading.js';
import { addressOf, state } from '../state.js';
import { action, card, emptyState, inline, pill, track } from '../widgets.js';
import { counted, hostTitle, t, translated } from '../words.js';
import { distillCard } from './distill.js';
import { syncPill } from './sync.js';

const DAY_MS = 86_400_000;
const MAX_CATEGORIES = 9;
const MIN_TREND_DAYS = 14;
const MAX_TREND_BARS = 60;

/** @param {Snapshot} data */
export function overviewView(data) {
  const { status, categories, topPitfalls, recentPitfalls, flows } = data;
  const isUnused = status.calls === 0 && status.skills === 0 && status.waiting === 0;
  if (isUnused) return el('.stack', {}, healthLine(data), emptyState(t('overview.empty'), t('overview.emptyNext')), distillCard());
  return el('.stack', {},
    healthLine(data),
    newsLine(data),
    el('.counts', {},
      countCard(status.sessions, t('count.sessions')),
      countCard(status.calls, t('count.calls')),
      countCard(status.failures, t('count.failures')),
      countCard(status.withFix, t('count.withFix')),
      countCard(status.skills, t('count.skills'), '#skills'),
      countCard(status.waiting, t('count.waiting'), '#review')),
    distillCard(),
    categories.length > 0 && el('.pair', {}, categoriesCard(categories), trendCard(data.trend)),
    topPitfalls.length > 0 && el('.pair', {},
      card(t('pitfalls.top'), el('ul.rows', {}, topPitfalls.map(pitfallRow))),
      card(t('pitfalls.recent'), el('ul.rows', {}, recentPitfalls.map(pitfallRow)))),
    el('.pair', {},
      card(t('flows.title'), flows.length > 0 ? el('ul.rows', {}, flows.map(flowRow)) : el('p.muted', {}, t('flows.empty'))),
      digestCard(data.digest)));
}

/**
 * @param {number} n
 * @param {string} label
 * @param {string} [href]
 */
function countCard(n, label, href) {
  const content = [el('b', {}, number(n)), el('span.muted', {}, label)];
  return href ? el('a.card', { href }, content) : el('.card', {}, content);
}

/** @param {Host} host */
function hostPill({ name, connected, lastEvent }) {
  const title = hostTitle(name);
  if (lastEvent) return pill(`${title} · ${ago(lastEvent)}`, 'good');
  return connected ? pill(`${title} · ${t('health.noEvent')}`, 'warn') : pill(`${title} · ${t('health.notConnected')}`);
}

/** @param {Snapshot} data */
function healthLine({ status: { enabled, hosts, faults, lastFault, conventions, invalid = [] }, syncs }) {
  return el('.row', { 'aria-label': t('health.label'), role: 'group' },
    !enabled && pill(t('health.off'), 'bad'),
    hosts.map(hostPill),
    syncs.map(syncPill),
    invalid.map(({ name, why }) => el('a.pill.bad', { id: `invalid-${name}`, href: addressOf('skills', name), title: why }, `${name} · ${t('skills.invalid')}`)),
    conventions?.lapsed && pill(t('health.auditLapsed'), 'warn'),
    faults > 0 && el('span.pill.warn', { title: lastFault }, t('health.faults', { n: faults })));
}

/** @param {Snapshot} data */
function newsLine({ skills, queue, recentPitfalls }) {
  /**
   * @param {'news.skills' | 'news.proposals' | 'news.pitfalls'} key
   * @param {Time[]} times
   */
  const tally = (key, times) => {
    const n = times.filter((time) => Date.parse(time) > state.lastVisit).length;
    return n > 0 ? [t(key, { n })] : [];
  };
  const news = [
    ...tally('news.skills', skills.map(({ promoted }) => promoted)),
    ...tally('news.proposals', queue.filter(({ kind }) => kind !== 'unreviewed').map(({ opened }) => opened)),
    ...tally('news.pitfalls', recentPitfalls.map(({ last }) => last)),
  ];
  return state.lastVisit > 0 && news.length > 0 && el('p.notice.accent', {}, t('news.since', { when: ago(state.lastVisit) }), news.join(' · '));
}

/** @param {Count[]} categories the commonest first */
const categoriesCard = (categories) => card(t('overview.categories'), el('.bars', {}, categories.slice(0, MAX_CATEGORIES).flatMap(({ name, count }) => [
  el('span', {}, translated('category', name)), track(count / categories[0].count), el('span.muted', {}, number(count)),
])));

/** @param {Count[]} trend the oldest day first */
function trendCard(trend) {
  const last = Date.parse(trend[trend.length - 1].name);
  const span = Math.max(MIN_TREND_DAYS, (last - Date.parse(trend[0].name)) / DAY_MS + 1);
  const days = Math.ceil(span / MAX_TREND_BARS);
  const counts = Array.from({ length: Math.ceil(span / days) }, () => 0);
  const lastBar = counts.length - 1;
  for (const day of trend) counts[lastBar - Math.floor((last - Date.parse(day.name)) / DAY_MS / days)] += day.count;
  /** @param {number} bar */
  const dateOf = (bar) => new Date(last - (lastBar - bar) * days * DAY_MS).toISOString().slice(0, 10);
  const peak = Math.max(...counts);
  const summary = days === 1 ? t('trend.peakOfDay', { peak }) : t('trend.peakOfDays', { peak, days });
  const bars = counts.map((count, bar) => el('i', { title: `${dateOf(bar)}: ${count}`, style: { height: `${(100 * count) / peak}%` } }));
  return card(t('trend.title'),
    el('.trend', { role: 'img', 'aria-label': summary }, bars),
    el('.row.between.muted', {}, el('span', {}, dateOf(0)), el('span', {}, summary), el('span', {}, dateOf(lastBar))));
}

/** @param {Pitfall} pitfall */
const pitfallRow = (pitfall) => el('li', {},
  el('div', {}, el('code', {}, pitfall.head), t('pitfalls.fails'), inline(pitfall.what)),
  pitfall.fix && el('.good', {}, '→ ', el('code', {}, pitfall.fix), ' ', pitfall.state === 'held' && pill(t('pitfalls.held'), 'warn')),
  el('.muted', {}, [counted('sessions', pitfall.sessions), brief(pitfall.project), ago(pitfall.last)].join(' · ')));

/** @param {Flow} flow */
const draftSkill = ({ skeleton, project }) => change('draft', { skeleton, project }, ({ name, result }) => {
  turnTo(result === 'proposed' ? 'review' : 'skills', name);
  return t(result === 'proposed' ? 'flows.drafted' : 'flows.isLive', { name });
});

/**
 * @param {Flow} flow
 * @param {number} index
 */
const flowRow = (flow, index) => el('li.row', {},
  el('.grow', {},
    el('div', {}, flow.commands.flatMap((command, i) => [i > 0 && ' → ', el('code', {}, command)])),
    el('.muted', {}, [flow.commands.length === 0 && flow.skeleton.replaceAll('>', ', '), counted('turns', flow.count), brief(flow.project)].filter(Boolean).join(' · '))),
  flow.skill
    ? el('a', { id: `flow-skill-${index}`, href: addressOf('skills', flow.skill) }, t('flows.see'))
    : action(t('flows.draft'), () => draftSkill(flow), { id: `flow-${index}`, on: `${flow.project} ${flow.skeleton}` }));

/** @param {Digest} digest */
const digestCard = ({ project, text, length, budget }) => card(t('digest.title'),
  el('.row.between.muted', {}, el('span', {}, brief(project)), el('span', {}, t('digest.size', { length: number(length), budget: number(budget) }))),
  track(budget && length / budget),
  text ? el('pre', { id: 'digest' }, text) : el('p.muted', {}, t('digest.empty')));
