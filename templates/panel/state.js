// What the page shows, and what follows from it.
/** @import {Detail, Lang, Snapshot} from './types.js' */

export const query = new URLSearchParams(location.search);

/** @type {Lang} The language while the setting is "auto". */
export const readerLang = (query.get('lang') ?? navigator.language).startsWith('zh') ? 'zh' : 'en';

export const isFramed = window.parent !== window;

export const TABS = /** @type {const} */ (['overview', 'review', 'skills', 'sources', 'conventions', 'settings']);

/** @typedef {typeof TABS[number]} Tab */

/**
 * @typedef {object} State
 * @property {Lang} lang
 * @property {string} project or "" for all of them
 * @property {Snapshot} [data] the last snapshot that loaded
 * @property {string} trouble why there is no later one
 * @property {Tab} tab
 * @property {string} selected
 * @property {Detail} [detail] exactly what is shown, which stays until the next has loaded
 * @property {Detail} [seen] the detail as its reader knows it, before any change that they have not acknowledged
 * @property {string} detailError
 * @property {number} changing how many changes are on their way
 * @property {string} search
 * @property {number} lastVisit
 */

/** @type {State} */
export const state = { lang: readerLang, project: '', trouble: '', tab: 'overview', selected: '', detailError: '', changing: 0, search: '', lastVisit: 0 };

/** Whether what is shown is about to be replaced. */
export const isBusy = () => state.changing > 0 || (state.detail !== undefined && state.detail.name !== state.selected);

/**
 * @param {Tab} tab
 * @param {string} [name]
 */
export const addressOf = (tab, name) => (name ? `#${tab}/${name}` : `#${tab}`);

export const teamRemotes = () => state.data?.status.remotes?.filter(({ followed }) => !followed) ?? [];

/** The frame listens here, so that a view can ask for a redraw without importing it. */
export const stateEvents = new EventTarget();

export function redraw() {
  stateEvents.dispatchEvent(new Event('redraw'));
}
