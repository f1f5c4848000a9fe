// Requests to the server.
/** @import {Changes, Doubt, Queries} from './types.js' */
import { isFramed, query, state } from './state.js';
import { t } from './words.js';

const UNAUTHORIZED = 401;
const CONFLICT = 409;

/** The server answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {{error?: string, doubts?: Doubt[]} | null} answer
   * @param {number} status
   */
  constructor(answer, status) {
    super(status === UNAUTHORIZED && !isFramed ? t('error.token') : answer?.error);
    this.changedMeanwhile = status === CONFLICT;
    this.doubts = answer?.doubts ?? [];
  }
}

/**
 * @param {string} route
 * @param {Record<string, string>} params
 * @param {RequestInit} init
 * @returns {Promise<{answer: unknown, headers: Headers}>}
 */
async function request(route, params, init) {
  const headers = new Headers({ 'content-type': 'application/json' });
  if (query.has('token')) headers.set('authorization', `Bearer ${query.get('token')}`);
  const response = await fetch(`/api/retro/${route}?${new URLSearchParams({ ...params, lang: state.lang })}`, { ...init, headers }).catch(() => {
    throw new Error(t('error.silent'));
  });
  /** @type {{error?: string} | null} */
  const answer = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  if (!response.ok || answer?.error) throw new Refusal(answer, response.status);
  return { answer, headers: response.headers };
}

/**
 * @template {keyof Queries} Route
 * @param {Route} route
 * @param {Queries[Route]['params']} params
 */
export async function get(route, params) {
  const { answer } = await request(route, params, {});
  return /** @type {Queries[Route]['answer']} */ (answer);
}

/**
 * Beside the answer come what a person must know, and the handle that undoes the change.
 * @template {keyof Changes} Route
 * @param {Route} route
 * @param {Changes[Route]['body']} body
 */
export async function post(route, body) {
  const { answer, headers } = await request(route, {}, { method: 'POST', body: JSON.stringify(body) });
  return { answer: /** @type {Changes[Route]['answer']} */ (answer), notice: decodeURIComponent(headers.get('retro-notice') ?? ''), handle: headers.get('retro-undo') };
}

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));
