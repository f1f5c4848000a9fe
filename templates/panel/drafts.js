// The one place for what a person has typed and not saved. Every field shows its draft, so nothing that
// happens on the page can lose it, and the browser's storage carries it over a reload. Each tab keeps
// its own copy, so that no other can take it, and a shared one for when the tab is closed.
import { valueOf } from './dom.js';
import { redraw, state } from './state.js';

/** @typedef {Record<string, string>} Fields */

/**
 * It is replaced at each key, and never changed.
 * @typedef {object} Draft
 * @property {Fields} typed
 * @property {Fields} saved what the fields held at the start
 * @property {string} [version] of the skill that it was typed over
 */

/** The forms that a proposal or a skill can have. One is open for as long as it has a draft. */
const FORMS = /** @type {const} */ (['edit', 'triggers', 'reject', 'forget', 'scope']);

/** @typedef {typeof FORMS[number]} Form */

/**
 * @param {Form} kind
 * @param {string} name
 */
export const keyOf = (kind, name) => `${kind} ${name}`;

/** @type {Map<string, Draft>} */
const drafts = new Map();

/** @type {Set<string>} those that storage refused */
const unstored = new Set();

/** @type {Map<string, string>} what this tab last read or wrote, by item. Anything else there is another tab's. */
const lastStored = new Map();
let prefix = '';

/** @param {string} root tells this store's drafts from another's */
export function restoreDrafts(root) {
  if (prefix) return;
  prefix = `retro-draft ${root}\n`;
  try {
    for (const storage of [localStorage, sessionStorage]) {
      for (const item of Object.keys(storage).filter((key) => key.startsWith(prefix))) {
        const stored = storage.getItem(item) ?? '';
        drafts.set(item.slice(prefix.length), JSON.parse(stored));
        lastStored.set(item, stored);
      }
    }
  } catch {
    // Storage can be switched off.
  }
}

/**
 * @param {string} key
 * @returns {Draft | undefined}
 */
function leftByAnotherTab(key) {
  try {
    return JSON.parse(localStorage.getItem(prefix + key) ?? '');
  } catch {
    return undefined; // there is none, or no storage
  }
}

/** @param {string} key */
function store(key) {
  try {
    const item = prefix + key;
    if (isUnsaved(key)) {
      const stored = JSON.stringify(drafts.get(key));
      for (const storage of [sessionStorage, localStorage]) storage.setItem(item, stored);
      lastStored.set(item, stored);
    } else {
      sessionStorage.removeItem(item);
      if (localStorage.getItem(item) === lastStored.get(item)) localStorage.removeItem(item);
    }
    unstored.delete(key);
  } catch {
    unstored.add(key);
  }
}

export const leavingLosesWork = () => [...unstored].some(isUnsaved);

/**
 * A text field knows no other line end.
 * @param {string} text
 */
export const asTyped = (text) => text.replace(/\r\n?/g, '\n');

/** @param {Draft} draft */
export const changedFields = ({ typed, saved }) => Object.keys(typed).filter((name) => typed[name] !== asTyped(saved[name] ?? ''));

/** @param {string} key */
export const draftOf = (key) => drafts.get(key);

/** @returns {Form | undefined} the form that this tab shows on its detail */
export function formInView() {
  const { tab, detail } = state;
  const isOffered = (/** @type {Form} */ kind) => (tab === 'review' ? kind !== 'forget' && kind !== 'scope' : kind !== 'reject');
  return detail && FORMS.filter(isOffered).find((kind) => drafts.has(keyOf(kind, detail.name)));
}

/** An open form holds its proposal or skill on the page, whatever becomes of that. */
export const isHeld = () => state.detail?.name === state.selected && formInView() !== undefined;

/** @param {string} key */
export function isUnsaved(key) {
  const draft = drafts.get(key);
  return draft !== undefined && changedFields(draft).length > 0;
}

export const draftKeys = () => [...drafts.keys()];

/**
 * @param {string} key
 * @param {Draft} draft
 */
export function keepDraft(key, draft) {
  drafts.set(key, draft);
  store(key);
}

/**
 * Opens fields, beside any that the draft has.
 * @param {string} key
 * @param {Fields} saved
 * @param {string} [version]
 */
export function beginDraft(key, saved, version) {
  const old = drafts.get(key) ?? leftByAnotherTab(key);
  const typed = Object.fromEntries(Object.entries(saved).map(([name, text]) => [name, asTyped(text)]));
  keepDraft(key, { version, ...old, typed: { ...typed, ...old?.typed }, saved: { ...saved, ...old?.saved } });
}

/**
 * Drops a draft, unless more has been typed since it was taken.
 * @param {string} key
 * @param {Draft | undefined} taken
 */
export function dropDraft(key, taken) {
  if (drafts.get(key) !== taken) return;
  drafts.delete(key);
  store(key);
}

/** Closes the forms in which nothing was changed, and reports whether there were any. */
export function dropUntouched() {
  const untouched = [...drafts.keys()].filter((key) => !isUnsaved(key));
  for (const key of untouched) drafts.delete(key);
  return untouched.length > 0;
}

/**
 * The props that tie a field to a draft.
 * @param {string} key
 * @param {string} name
 * @param {string} [saved] what it shows until something is typed
 */
export const field = (key, name, saved = '') => ({
  value: drafts.get(key)?.typed[name] ?? saved,
  oninput(/** @type {Event} */ event) {
    const old = drafts.get(key);
    keepDraft(key, { ...old, saved: { [name]: saved, ...old?.saved }, typed: { ...old?.typed, [name]: valueOf(event) } });
    redraw();
  },
});
