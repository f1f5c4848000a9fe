// What a view needs beyond the snapshot. It names the request as it draws, and is drawn again when the answer comes.
/** @import {Queries} from './types.js' */
import { get, reasonOf } from './api.js';
import { redraw } from './state.js';

/**
 * While it is pending, the answer is that to the slot's request before.
 * @template Answer
 * @typedef {{asked: string, pending: boolean, answer?: Answer, error?: string}} Lookup
 */

/** @type {Map<string, Lookup<unknown>>} */
const slots = new Map();

const TYPING_PAUSE_MS = 200;

/**
 * @template {keyof Queries} Route
 * @param {Route} route
 * @param {Queries[Route]['params']} params
 * @param {{slot?: string, isTyped?: boolean, answered?: () => void}} options a slot tells apart the requests to one route that are needed together
 */
export function lookUp(route, params, { slot = '', isTyped = false, answered = redraw } = {}) {
  const key = `${route} ${slot}`;
  const asked = JSON.stringify(params);
  const last = slots.get(key);
  if (last?.asked !== asked) {
    const mine = { ...last, asked, pending: true };
    slots.set(key, mine);
    setTimeout(async () => {
      if (slots.get(key) !== mine) return;
      const result = await get(route, params).then((answer) => ({ answer }), (error) => ({ error: reasonOf(error) }));
      if (slots.get(key) !== mine) return;
      slots.set(key, { asked, pending: false, ...result });
      answered();
    }, isTyped ? TYPING_PAUSE_MS : 0);
  }
  return /** @type {Lookup<Queries[Route]['answer']>} */ (slots.get(key));
}

/** Has each request that failed asked again. */
export function forgetFailures() {
  for (const [key, { error }] of slots) if (error) slots.delete(key);
}
