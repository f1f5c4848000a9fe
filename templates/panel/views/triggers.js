// When a skill applies: its triggers, a form to change them, what they did, and what they would have done.
/** @import {Content, Sketch} from '../dom.js' */
/** @import {Draft} from '../drafts.js' */
/** @import {Activity, Backtest, BacktestSample, Reading} from '../types.js' */
import { el, focusOn } from '../dom.js';
import { draftOf, field, keepDraft, keyOf } from '../drafts.js';
import { ago } from '../format.js';
import { CHECKLISTS } from '../lists.js';
import { lookUp } from '../lookup.js';
import { tell } from '../messages.js';
import { redraw } from '../state.js';
import { action, button, form, pill, working } from '../widgets.js';
import { counted, hostTitle, t } from '../words.js';
import { changedSince, unseenChange } from './changed.js';
import { editControls, endingElsewhere, openForm, saveEdit } from './forms.js';

const ACTIONS = /** @type {const} */ (['tell', 'pause', 'block']);

/**
 * @param {Reading} reading
 * @param {boolean} isEditable
 */
export function triggersSection(reading, isEditable) {
  const { name, kind, when, then, checklists = [], backtest } = reading;
  const mayHaveThem = name !== CHECKLISTS && kind !== 'conflict' && kind !== 'retirement';
  if (!mayHaveThem && !backtest && checklists.length === 0) return undefined;
  const edit = () => openForm('triggers', reading, fieldsOf(reading));
  return el('section.part', { id: 'triggers' },
    el('.row.between', {}, el('h3', {}, t('triggers.title')), mayHaveThem && isEditable && button(t('triggers.edit'), edit, { id: 'edit-triggers', tone: 'small' })),
    when.length > 0 ? el('ul.rows', {}, when.map((line) => triggerRow(line, then))) : mayHaveThem && el('p.muted', {}, t('triggers.none')),
    checklists.map((list) => el('.part', {}, el('p.muted', {}, list.file), el('ul.rows', {}, list.when.map((line) => triggerRow(line, list.then))))),
    activityView(reading),
    backtest && el('.part', { id: 'backtest' }, el('h3', {}, t('backtest.title')), backtestView(backtest)));
}

/**
 * @param {string} line
 * @param {Reading['then']} then
 */
function triggerRow(line, then) {
  const [kind] = line.split(' ');
  const mayDeny = kind === 'run' || kind === 'edit';
  const does = kind === 'start' || kind === 'finish' ? kind : mayDeny ? then : 'tell';
  const binds = does !== 'start' && does !== 'tell';
  return el('li.row.between', {}, el('code', {}, line), pill(t(`triggers.does.${does}`), binds ? 'warn' : 'muted'));
}

/** @param {Reading} reading */
const fieldsOf = ({ when, then }) => ({ when: when.join('\n'), then });

const linesOf = (text = '') => text.split('\n').map((line) => line.trim()).filter(Boolean);

/**
 * Takes in the lines that came and went meanwhile, and the new action unless one was chosen here.
 * @param {Reading} reading
 * @param {Draft} draft
 */
function merge(reading, { typed, saved }) {
  const before = linesOf(saved.when);
  const kept = linesOf(typed.when).filter((line) => reading.when.includes(line) || !before.includes(line));
  const came = reading.when.filter((line) => !before.includes(line) && !kept.includes(line));
  const merged = { when: [...kept, ...came].join('\n'), then: typed.then === saved.then ? reading.then : typed.then };
  keepDraft(keyOf('triggers', reading.name), { version: reading.version, saved: fieldsOf(reading), typed: merged });
  tell('good', { text: t('draft.merged') });
  redraw();
  focusOn('field-when');
}

/**
 * @param {Reading} reading
 * @param {(controls: Sketch) => Sketch} head
 */
export function triggersEditor(reading, head) {
  const { name, token } = reading;
  const key = keyOf('triggers', name);
  const [lines, then] = [field(key, 'when'), field(key, 'then')];
  const when = linesOf(lines.value);
  const draft = draftOf(key) ?? { typed: {}, saved: {} };
  const isOvertaken = draft.saved.when !== fieldsOf(reading).when || draft.saved.then !== reading.then;
  const ending = endingElsewhere(reading) ?? {
    submit: isOvertaken ? () => merge(reading, draft) : () => saveEdit('triggers', { name, token, when, then: then.value }),
    control: action(t(isOvertaken ? 'draft.merge' : 'decide.save'), 'submit', { id: isOvertaken ? 'merge' : 'save', on: token, tone: 'primary' }),
    notice: isOvertaken ? changedSince(reading, draft.version ?? '', t('draft.overtaken')) : unseenChange(reading),
  };
  return form('stack', ending.submit,
    head(editControls(key, ending)),
    ending.notice,
    el('.pair', {},
      el('.part', {},
        el('h3', {}, t('triggers.title')),
        el('textarea', { id: 'field-when', rows: 6, spellcheck: false, 'aria-label': t('triggers.title'), ...lines }),
        el('p.muted', {}, t('triggers.help')),
        el('label.row', {}, t('triggers.then'), el('select', { id: 'field-then', ...then }, ACTIONS.map((value) => el('option', { value }, t(`triggers.does.${value}`)))))),
      el('.part', { id: 'backtest' }, el('h3', {}, t('backtest.title')), trialView(name, when, then.value))));
}

/**
 * @param {string} name
 * @param {string[]} when
 * @param {string} then
 * @returns {Content}
 */
function trialView(name, when, then) {
  if (when.length === 0) return el('p.muted', {}, t('backtest.typeOne'));
  const { answer, error, pending } = lookUp('backtest', { name, when: when.join('\n'), then }, { slot: name, isTyped: true });
  if (!answer && !error) return working(t('backtest.running'));
  return el(pending ? '.part.outdated' : '.part', {}, answer ? backtestView(answer) : el('p.notice.bad', {}, error));
}

/** @param {Activity} activity */
function activityView({ fired, denied = 0, changed = 0, repeated = 0, sentBack = 0, checked = 0, cut = 0, idle }) {
  const counts = [
    fired > 0 && t('triggers.fired', { fired }),
    denied > 0 && t('triggers.denied', { denied, changed: counted('times', changed), repeated: counted('times', repeated) }),
    sentBack > 0 && t('triggers.sentBack', { sentBack, checked: counted('times', checked) }),
    cut > 0 && t('triggers.cut', { cut }),
  ].filter(Boolean);
  return [counts.length > 0 && el('p', {}, counts.join(' ')), idle && el('p.notice.warn', {}, t('triggers.idle'))];
}

/** @param {Backtest} backtest */
function backtestView({ sessions, firedSessions, fired, failed, unknown, notRun, calls, firedCalls, blockedWorking, hasPrompts, warnings, samples }) {
  const share = Math.floor((100 * firedCalls) / Math.max(calls, 1));
  const values = { sessions: counted('sessions', sessions), firedSessions, fired: counted('times', fired), failed, blockedWorking, share };
  const summary = t(firedCalls > 0 ? 'backtest.firedOnCalls' : 'backtest.fired', values);
  const lack = calls > 0 ? 'backtest.noPrompts' : hasPrompts ? 'backtest.noCalls' : 'backtest.noHistory';
  return [
    el('p', {}, sessions > 0 ? summary : t(lack)),
    unknown > 0 && el('p.muted', {}, t('backtest.unknown', { unknown })),
    notRun > 0 && el('p.muted', {}, t('backtest.notRun', { notRun })),
    warnings.map((warning) => el('p.notice.warn', {}, t(`backtest.${warning}`, values))),
    samples.map(sampleView),
  ];
}

/** @param {BacktestSample} sample */
const sampleView = ({ time, host, trigger, text, error, outcome }) => el('pre.sample', { tabIndex: 0 },
  el('span.muted', {}, [ago(time), hostTitle(host), t(`backtest.outcome.${outcome}`)].join(' · ')),
  el(outcome === 'failed' ? 'span.bad' : 'span', {}, text || trigger),
  error && el('span', {}, error));
