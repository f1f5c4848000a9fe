// One proposal, laid out like a pull request.
/** @import {Content} from '../dom.js' */
/** @import {Check, Evidence, Reading, Sample} from '../types.js' */
import { el } from '../dom.js';
import { formInView } from '../drafts.js';
import { ago, brief } from '../format.js';
import { fold, pill, section } from '../widgets.js';
import { counted, t, term, translated } from '../words.js';
import { acknowledgement, hasUnseenChange, unseenChange } from './changed.js';
import { choices, rejectionForm } from './decision.js';
import { diffView } from './diff.js';
import { editorView, fileEditor } from './editor.js';
import { filesView } from './files.js';
import { detailHead, proposalPill } from './split.js';
import { triggersEditor, triggersSection } from './triggers.js';

const OPEN_FILES = 8;

/** @param {Reading} proposal */
export function proposalView(proposal) {
  const head = (/** @type {Content} */ controls) => detailHead(proposal.name, factsOf(proposal), controls);
  const open = formInView();
  if (open === 'edit') return editorView(proposal, head);
  if (open === 'triggers') return triggersEditor(proposal, head);
  const buttons = hasUnseenChange(proposal) ? acknowledgement : choices;
  return [head(open ? rejectionForm(proposal) : buttons(proposal)), unseenChange(proposal), contentView(proposal, true)];
}

/** @param {Reading} proposal */
export function factsOf(proposal) {
  const { origin, source, scope, opened } = proposal;
  return [proposalPill(proposal), [source ? t('review.from', { source }) : term('origin', origin), scope && brief(scope), ago(opened)].filter(Boolean).join(' · ')];
}

/**
 * What speaks against it comes first. Then a change leads with its diff, and a new skill with its files.
 * @param {Reading} proposal
 * @param {boolean} isEditable
 */
export function contentView(proposal, isEditable) {
  const { kind, why, isNew, checks } = proposal;
  return el('.stack', {},
    why && el('p.notice.warn', {}, t('review.why'), why),
    failedChecks(proposal),
    kind === 'alias' ? aliasView(proposal) : [
      changesView(proposal),
      filesView(proposal, { open: isNew ? OPEN_FILES : Number(kind !== 'conflict'), edit: isEditable ? fileEditor(proposal) : undefined }),
      triggersSection(proposal, isEditable), groundsSection(proposal), evidenceSection(proposal), checks.length > 0 && checksSection(proposal)]);
}

/** @param {Reading} proposal */
export const changesView = ({ name, isNew, diff }) => !isNew && diff
  && el('.files', {}, fold(`diff-${name}`, el('b', {}, t('review.diff')), () => diffView(`diff-${name}`, diff), true));

/** @param {Reading} proposal */
export const failedChecks = ({ checks }) => checks.filter(({ name, passed }) => !passed && name !== 'backtest')
  .map(({ name, blocking, detail }) => el(blocking ? 'p.notice.bad' : 'p.notice.warn', {}, el('b', {}, translated('check', name)), ' · ', detail));

/** @param {Reading} proposal */
const aliasView = ({ scope = '', clones = [] }) => [
  el('p', {}, t('alias.same', { project: scope })),
  el('pre.sample', { tabIndex: 0 }, clones.map((clone) => el('span', {}, clone))),
  el('p.muted', {}, t('alias.outcome')),
];

/** @param {Reading} proposal */
function evidenceSection({ evidence, turns = 0 }) {
  if (evidence.length === 0 && turns === 0) return undefined;
  return section(t('review.evidence'), turns > 0 && el('p', {}, t('review.routineRan', { turns: counted('turns', turns) })), evidence.map(evidenceView));
}

/** @param {Reading} proposal */
const groundsSection = ({ grounds }) => grounds && section(t('distill.cited', { program: grounds.program }),
  grounds.cited.map((quote) => el('pre.sample', { tabIndex: 0 }, quote)));

/** @param {Evidence} pitfall */
function evidenceView({ samples, count, sessions, project }) {
  const fixedFirst = samples.toSorted((a, b) => Number(!a.thenWorked) - Number(!b.thenWorked));
  const summary = t('review.failedIn', { turns: counted('turns', count), sessions: counted('sessions', sessions), project: brief(project) });
  return [el('p', {}, summary), ...fixedFirst.slice(0, 2).map(sampleView)];
}

/** @param {Sample} sample */
const sampleView = ({ command = '', error = [], ranFirst, thenWorked }) => el('pre.sample', { tabIndex: 0 },
  el('span.bad', {}, `$ ${command}`),
  el('span', {}, error.join('\n')),
  [ranFirst, thenWorked].map((worked) => worked && el('span.good', {}, `$ ${worked}`)));

/** @param {Check} check */
function checkPill({ name, passed, blocking }) {
  const label = translated('check', name);
  if (passed) return pill(`✓ ${label}`, 'good');
  return blocking ? pill(`✕ ${label}`, 'bad') : pill(`! ${label}`, 'warn');
}

/** @param {Reading} proposal */
const checksSection = ({ checks, catalogCost }) => section(t('review.checks'),
  el('.row', {}, checks.map(checkPill)),
  el('p.muted', {}, t('review.cost', { characters: catalogCost })));
