// Distilling: what would be sent and where, then a person's yes, then what came of it.
/** @import {Distilled, DistillPlan, DistillRequest} from '../types.js' */
import { change } from '../actions.js';
import { get, post, reasonOf } from '../api.js';
import { el, valueOf } from '../dom.js';
import { brief, number } from '../format.js';
import { refresh } from '../loading.js';
import { tell } from '../messages.js';
import { addressOf, redraw, state } from '../state.js';
import { action, button, card, fold, pill, working } from '../widgets.js';
import { counted, hostTitle, t, translated } from '../words.js';

/**
 * @typedef {object} Progress
 * @property {'distill.reading' | 'distill.waiting'} [busy]
 * @property {DistillPlan} [plan]
 * @property {string} [project] that the plan was made for
 * @property {Distilled[]} [results]
 * @property {string} [error]
 */

/** @type {Progress} */
let progress = {};

/** @param {Progress} next */
function show(next) {
  progress = next;
  redraw();
}

/** @param {string} program or "" for the host used most */
async function prepare(program) {
  const { project } = state;
  show({ busy: 'distill.reading' });
  try {
    show({ plan: await get('distill-plan', { project, with: program }), project });
  } catch (error) {
    show({ error: reasonOf(error) });
  }
}

/** @param {DistillPlan} plan */
async function send({ with: program, token }) {
  const { project = '' } = progress;
  show({ busy: 'distill.waiting' });
  try {
    const { answer, notice } = await post('distill', { project, with: program, token });
    show({ results: answer, error: notice });
  } catch (error) {
    show({ error: reasonOf(error) });
  }
  if (state.tab !== 'overview') announce(progress);
  await refresh('asked');
}

/** @param {Progress} ended */
function announce({ results, error }) {
  const n = results?.filter(({ result }) => result === 'proposed').length;
  if (n === undefined) tell('bad', { text: t('distill.failed'), notice: error });
  else tell('good', { text: t('distill.finished', { n }), notice: error || t('distill.seeOverview') });
}

/**
 * Unlike Cancel, this is a no, and it takes back what was agreed before.
 * @param {DistillPlan} plan
 */
const decline = (plan) => change('decline', { project: progress.project ?? '', with: plan.with }, () => {
  progress = {};
  return t('distill.declined');
});

export function distillCard() {
  const { busy, plan, results, error } = progress;
  if (busy) return card(t('distill.title'), working(t(busy)));
  if (plan && plan.requests.length > 0) return card(t('distill.title'), planView(plan));
  return card(t('distill.title'),
    error && el('p.notice.bad', { role: 'alert' }, error),
    results && resultsView(results),
    el('.row', {}, button(t('distill.start'), () => prepare(''), { id: 'distill' }), el('span.muted', {}, t(plan ? 'distill.nothingNew' : 'distill.about'))),
    plan && plan.withheld > 0 && el('p.muted', {}, t('distill.withheld', { withheld: plan.withheld })));
}

/** @param {DistillPlan} plan */
function planView(plan) {
  const picker = el('select', { id: 'distill-with', value: plan.with, onchange: (event) => prepare(valueOf(event)), 'aria-label': t('distill.program') },
    [...new Set([plan.with, ...plan.choices])].map((value) => el('option', { value }, hostTitle(value))));
  const requests = fold('distill-request', t('distill.request'), () => plan.requests.map(({ request }) => el('pre.sample.tall', { tabIndex: 0 }, request)));
  return el('.stack', { id: 'distill-plan' },
    plan.requests.map((request) => el('p', {}, sizeLine(request, hostTitle(plan.with)))),
    el('p.muted', {}, t('distill.holds'), ' ', plan.adds ? t('distill.adds', { adds: translated('adds', plan.with, plan.adds) }) : t('distill.addsUnknown')),
    requests,
    el('.row', {}, picker,
      action(t('distill.send'), () => send(plan), { id: 'distill-send', on: plan.token, tone: 'primary' }),
      plan.agreed && action(t('distill.decline'), () => decline(plan), { id: 'distill-decline', on: plan.token }),
      button(t('decide.cancel'), () => show({}), { id: 'distill-cancel' })));
}

/**
 * @param {DistillRequest} request
 * @param {string} program
 */
function sizeLine({ project, characters, sessions, leftOut, withheld }, program) {
  const hosts = sessions.map(({ name, count }) => `${hostTitle(name)} (${counted('sessions', count)})`).join(', ');
  const size = t('distill.size', { project: brief(project), characters: number(characters), hosts, program });
  return [size, withheld > 0 && t('distill.withheld', { withheld }), leftOut > 0 && t('distill.remains')].filter(Boolean).join(' ');
}

/** @param {Distilled[]} results */
function resultsView(results) {
  if (results.length === 0) return el('p', {}, t('distill.none'));
  return el('ul.rows', { id: 'distill-results' }, results.map(({ name, result, reason }) => el('li', {},
    el('.row', {}, pill(t(`distill.${result}`), result === 'proposed' ? 'good' : 'muted'), result === 'proposed' ? el('a', { href: addressOf('review', name) }, name) : name),
    reason && el('span.muted', {}, reason))));
}
