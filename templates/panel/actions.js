// Making a change, and saying how it went.
/** @import {Changes, Doubt} from './types.js' */
import { post, reasonOf, Refusal } from './api.js';
import { el } from './dom.js';
import { choose, refresh } from './loading.js';
import { ask, tell } from './messages.js';
import { redraw, state } from './state.js';
import { t } from './words.js';

/** Changes go one after another, so none is dropped for another's sake. */
let inTurn = Promise.resolve();

/**
 * @template {keyof Changes} Route
 * @param {Route} route
 * @param {Changes[Route]['body']} body
 * @param {(answer: Changes[Route]['answer']) => string} done is called if it worked, and words what happened
 * @param {() => unknown} [undo] takes back what the store cannot
 */
export function change(route, body, done, undo) {
  state.changing++;
  redraw();
  inTurn = inTurn.then(async () => {
    try {
      const { answer, notice, handle } = await post(route, body);
      if ('name' in body && body.name === state.selected) state.seen = undefined; // one's own change is no news
      tell('good', { text: done(answer), notice, undo: handle ? () => takeBack(handle, undo) : undo });
    } catch (error) {
      const refusal = error instanceof Refusal ? error : undefined;
      if (refusal?.doubts.length && 'name' in body) askAboutDoubts(String(body.name), refusal.doubts, () => change(route, body, done, undo));
      else tell('bad', { text: refusal?.changedMeanwhile ? t('error.changed') : reasonOf(error) });
    }
    await refresh('asked');
    state.changing--;
    redraw();
  });
  return inTurn;
}

/**
 * @param {string} handle
 * @param {() => unknown} [also]
 */
function takeBack(handle, also) {
  return change('undo', { handle }, (outcomes) => {
    const names = outcomes.map(({ name }) => name);
    state.seen = undefined;
    choose(names[0]);
    also?.();
    return t('undo.done', { names: names.join(', ') });
  });
}

/** @param {Doubt[]} doubts */
export const doubtsView = (doubts) => el('ul.rows', {}, doubts.map(({ file, line, detail }) => el('li', {}, el('code', {}, `${file}:${line}`), ' ', detail)));

/**
 * Asks whether findings are secrets, and accepts them if they are not.
 * @param {string} name
 * @param {Doubt[]} doubts
 * @param {() => unknown} [retry] does what they held up
 */
export function askAboutDoubts(name, doubts, retry) {
  ask({
    title: t('doubts.title', { name }),
    body: [doubtsView(doubts), el('p.muted', {}, t('doubts.about'))],
    yes: t('doubts.accept'),
    then: () => change('accept', { name, ids: doubts.map(({ id }) => id) }, () => {
      retry?.();
      return t('doubts.accepted', { name });
    }),
  });
}
