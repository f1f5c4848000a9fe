// The queue, and one proposal laid out like a pull request.
/** @import {Content} from '../dom.js' */
/** @import {Check, Evidence, Review, Sample, Snapshot, Status} from '../types.js' */
import { el } from '../dom.js';
import { ago, brief } from '../format.js';
import { state } from '../state.js';
import { diffView, emptyState, inline, pill } from '../widgets.js';
import { t, term, translated } from '../words.js';
import { decisionView } from './decision.js';
import { kindPill, renderedSkill, splitView } from './split.js';
import { triggersSection } from './triggers.js';

/** @param {Snapshot} data */
export function reviewView({ queue, status }) {
  if (queue.length === 0) return emptyState(t('review.empty'), t('review.emptyNext'));
  return splitView(queue,
    ({ kind, scope }) => [kindPill(kind), scope && el('span.muted', {}, brief(scope))],
    (detail) => proposalView(detail, status));
}

/**
 * @param {Review} proposal
 * @param {Status} status
 */
function proposalView(proposal, status) {
  const { name, kind, origin, scope, opened, why } = proposal;
  const facts = [term('origin', origin), scope && brief(scope), ago(opened)].filter(Boolean).join(' · ');
  return el('article.card', { id: 'detail' },
    el('div', {}, el('h2', {}, name), el('.row.muted', {}, kindPill(kind), facts)),
    why && el('p.notice.warn', {}, t('review.why'), translated('reason', why)),
    decisionView(proposal, status),
    state.mode !== 'edit' && (kind === 'alias' ? aliasView(proposal) : contentView(proposal)));
}

/** @param {Review} proposal */
const aliasView = ({ scope = '', clones = [] }) => [
  el('p', {}, t('alias.same', { project: scope })),
  el('pre.sample', { tabIndex: 0 }, clones.map((clone) => el('span', {}, clone))),
  el('p.muted', {}, t('alias.outcome')),
];

/**
 * A change leads with its diff, and a new skill with its text.
 * @param {Review} proposal
 */
function contentView(proposal) {
  const { kind, diff } = proposal;
  const addsFurtherFiles = diff.includes('\n--- /dev/null');
  const addsOneFile = diff.startsWith('--- /dev/null') && !addsFurtherFiles;
  const isNew = kind === 'skill' || (kind === 'unreviewed' && addsOneFile);
  const changes = el('details', { open: !isNew || addsFurtherFiles }, el('summary', {}, t('review.diff')), diffView(diff));
  const text = kind !== 'conflict' && renderedSkill(proposal);
  return [el('p', {}, inline(proposal.description)), ...(isNew ? [text, changes] : [changes, text]), triggersSection(proposal), groundsSection(proposal), evidenceSection(proposal), checksSection(proposal)];
}

/**
 * @param {string} title
 * @param {...Content} children
 */
const section = (title, ...children) => el('.stack', {}, el('h3', {}, title), ...children);

/** @param {Review} proposal */
function evidenceSection({ evidence, turns = 0 }) {
  if (evidence.length === 0 && turns === 0) return undefined;
  return section(t('review.evidence'), turns > 0 && el('p', {}, t('review.routineRan', { turns })), evidence.flatMap(evidenceView));
}

/** @param {Review} proposal */
const groundsSection = ({ grounds }) => grounds && section(t('distill.cited', { program: grounds.program }),
  grounds.cited.map((quote) => el('pre.sample', { tabIndex: 0 }, quote)));

/** @param {Evidence} pitfall */
function evidenceView({ samples, count, sessions, project }) {
  const fixedFirst = samples.toSorted((a, b) => Number(!a.thenWorked) - Number(!b.thenWorked));
  return [el('p', {}, t('review.failedIn', { turns: count, sessions, project: brief(project) })), ...fixedFirst.slice(0, 2).map(sampleView)];
}

/** @param {Sample} sample */
const sampleView = ({ command = '', error = [], ranFirst, thenWorked }) => el('pre.sample', { tabIndex: 0 },
  el('span.bad', {}, `$ ${command}`),
  el('span', {}, error.join('\n')),
  [ranFirst, thenWorked].map((worked) => worked && el('span.good', {}, `$ ${worked}`)));

/** @param {Check} check */
function checkPill({ name, passed }) {
  const label = translated('check', name);
  if (passed) return pill(`✓ ${label}`, 'good');
  return name === 'backtest' ? pill(`! ${label}`, 'warn') : pill(`✕ ${label}`, 'bad');
}

/** @param {Review} proposal */
const checksSection = ({ checks, catalogCost }) => section(t('review.checks'),
  el('.row', {}, checks.map(checkPill)),
  checks.filter(({ name, passed }) => !passed && name !== 'backtest').map(({ detail }) => el('p.notice.bad', {}, detail)),
  el('p.muted', {}, t('review.cost', { characters: catalogCost })));
