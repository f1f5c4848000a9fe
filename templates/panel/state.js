// What the page shows, and what follows from it.
/** @import {Detail, Lang, Skill, Snapshot} from './types.js' */

export const query = new URLSearchParams(location.search);

/** @type {Lang} The language while the setting is "auto". */
export const readerLang = (query.get('lang') ?? navigator.language).startsWith('zh') ? 'zh' : 'en';

/** @typedef {'read' | 'edit' | 'reject' | 'triggers'} Mode */

/**
 * @typedef {object} State
 * @property {Lang} lang
 * @property {string} project or "" for all of them
 * @property {Snapshot} [data] the last snapshot that loaded
 * @property {string} loadError
 * @property {string} selected
 * @property {Detail} [detail] the selected proposal or skill, exactly as it is shown
 * @property {string} detailError
 * @property {Mode} mode
 * @property {string} search
 * @property {number} lastVisit
 */

/** @type {State} */
export const state = { lang: readerLang, project: '', loadError: '', selected: '', detailError: '', mode: 'read', search: '', lastVisit: 0 };

export const TABS = /** @type {const} */ (['overview', 'review', 'skills', 'conventions', 'settings']);

/** @typedef {typeof TABS[number]} Tab */

export const currentTab = () => TABS.find((tab) => tab === location.hash.slice(1)) ?? 'overview';

/** @returns {Skill[]} */
export function matchingSkills() {
  const words = state.search.toLowerCase().split(/\s+/);
  return (state.data?.skills ?? []).filter(({ name, description, scope }) => {
    const text = `${name} ${description} ${scope}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** The names in the current tab's list, if it has one. */
export function listedNames() {
  switch (currentTab()) {
    case 'review': return (state.data?.queue ?? []).map(({ name }) => name);
    case 'skills': return matchingSkills().map(({ name }) => name);
    default: return [];
  }
}

/** The frame listens here, so that a view can ask for a redraw without importing it. */
export const stateEvents = new EventTarget();

export function redraw() {
  stateEvents.dispatchEvent(new Event('redraw'));
}
