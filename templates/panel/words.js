// Looks wording up in the catalogue of the panel's language.
import { state } from './state.js';
import * as en from './words/en.js';
import * as zh from './words/zh.js';

/** @typedef {keyof typeof en.wordings} Key */

const catalogue = () => (state.lang === 'zh' ? zh : en);

/**
 * Returns a key's wording, with each {name} in it filled in.
 * @param {Key} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  return catalogue().wordings[key].replace(/\{(\w+)\}/g, (_, /** @type {string} */ name) => String(values[name]));
}

/**
 * @param {'sessions' | 'turns' | 'times'} noun
 * @param {number} n
 */
export const counted = (noun, n) => t(`${noun}.${n === 1 ? 'one' : 'many'}`, { n });

/**
 * Words an id that the server sends. One that the catalogue lacks is shown as it is.
 * @param {'kind' | 'origin' | 'layer' | 'result' | 'direction' | 'change'} group
 * @param {string} id
 */
export function term(group, id) {
  /** @type {Partial<Record<string, string>>} */
  const wordings = catalogue().wordings;
  return wordings[`${group}.${id}`] ?? id;
}

/** @type {Partial<Record<string, string>>} */
const hostTitles = JSON.parse(document.getElementById('panel')?.dataset.hosts ?? '{}');

/** @param {string} name a host's, or a command that stands in for one */
export const hostTitle = (name) => hostTitles[name] ?? name;

/**
 * Translates what the server words in English.
 * @param {'adds' | 'check' | 'category'} group
 * @param {string} id
 * @param {string} [english] where that is not the id itself
 */
export const translated = (group, id, english = id) => catalogue().fromServer[`${group}.${id}`] ?? english;
