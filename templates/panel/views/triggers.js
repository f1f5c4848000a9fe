// When a skill applies: its triggers, a form to change them, what they did, and what they would have done.
/** @import {Activity, Backtest, BacktestSample, Review} from '../types.js' */
import { change } from '../actions.js';
import { el } from '../dom.js';
import { ago } from '../format.js';
import { redraw, state } from '../state.js';
import { button, pill } from '../widgets.js';
import { t, term } from '../words.js';

const ACTIONS = /** @type {const} */ (['tell', 'pause', 'block']);

/** @param {Review} review */
export function triggersSection(review) {
  const { name, kind, when, backtest } = review;
  const isEditable = name !== 'checklists' && kind !== 'conflict' && kind !== 'retirement';
  if (!isEditable && !backtest) return undefined;
  return el('.stack', { id: 'triggers' },
    el('h3', {}, t('triggers.title')),
    state.mode === 'triggers' ? form(review) : [
      when.length > 0 ? el('ul.rows', {}, when.map((line) => triggerRow(line, review.then))) : isEditable && el('p.muted', {}, t('triggers.none')),
      isEditable && el('.row', {}, button(t('triggers.edit'), edit, { id: 'edit-triggers' })),
    ],
    activityView(review),
    backtest && backtestView(backtest));
}

/**
 * @param {string} line
 * @param {Review['then']} then
 */
function triggerRow(line, then) {
  const [kind] = line.split(' ');
  const mayDeny = kind === 'run' || kind === 'edit';
  const does = kind === 'start' || kind === 'finish' ? kind : mayDeny ? then : 'tell';
  const binds = does !== 'start' && does !== 'tell';
  return el('li.row', {}, el('code.grow', {}, line), pill(t(`triggers.does.${does}`), binds ? 'warn' : 'muted'));
}

function edit() {
  state.mode = 'triggers';
  redraw();
  document.getElementById('when')?.focus();
}

/** @param {Review} review */
function form({ name, token, when, then }) {
  const lines = el('textarea', { id: 'when', value: when.join('\n'), spellcheck: false, 'aria-label': t('triggers.title'), style: { minHeight: '6em', height: '6em' } });
  const action = el('select', { id: 'then', 'aria-label': t('triggers.then') },
    ACTIONS.map((value) => el('option', { value, selected: value === then }, t(`triggers.does.${value}`))));
  const save = () => change('triggers', { name, token, when: lines.value.split('\n').filter((line) => line.trim()), then: action.value }, t('decide.saved'));
  const cancel = () => {
    state.mode = 'read';
    redraw();
  };
  return [
    lines,
    el('p.muted', {}, t('triggers.help')),
    el('.row', {}, t('triggers.then'), action, button(t('decide.save'), save, { tone: 'primary', id: 'save-triggers' }), button(t('decide.cancel'), cancel)),
  ];
}

/** @param {Activity} activity */
function activityView({ fired, denied = 0, changed = 0, repeated = 0, sentBack = 0, checked = 0, cut = 0, idle }) {
  const counts = [
    fired > 0 && t('triggers.fired', { fired }),
    denied > 0 && t('triggers.denied', { denied, changed, repeated }),
    sentBack > 0 && t('triggers.sentBack', { sentBack, checked }),
    cut > 0 && t('triggers.cut', { cut }),
  ].filter(Boolean);
  return el('.stack', {}, counts.length > 0 && el('p', {}, counts.join(' ')), idle && el('p.notice.warn', {}, t('triggers.idle')));
}

/** @param {Backtest} backtest */
function backtestView({ sessions, firedSessions, fired, failed, calls, firedCalls, blockedWorking, warnings, samples }) {
  const values = { sessions, firedSessions, fired, failed, blockedWorking, share: Math.floor((100 * firedCalls) / Math.max(calls, 1)) };
  const summary = t(firedCalls > 0 ? 'backtest.firedOnCalls' : 'backtest.fired', values);
  return el('.stack', { id: 'backtest' },
    el('h3', {}, t('backtest.title')),
    el('p', {}, sessions > 0 ? summary : t('backtest.noHistory')),
    warnings.map((warning) => el('p.notice.warn', {}, t(`backtest.${warning}`, values))),
    samples.map(sampleView));
}

/** @param {BacktestSample} sample */
const sampleView = ({ time, host, trigger, text, error, outcome }) => el('pre.sample', { tabIndex: 0 },
  el('span.muted', {}, [ago(time), term('host', host), t(`backtest.outcome.${outcome}`)].join(' · ')),
  el(outcome === 'failed' ? 'span.bad' : 'span', {}, text || trigger),
  error && el('span', {}, error));
