// What the forms on a proposal or a skill have in common. A form is open for as long as it has a draft.
/** @import {Draft, Fields} from '../drafts.js' */
/** @import {Changes, Reading, Snapshot} from '../types.js' */
import { change } from '../actions.js';
import { el, focusOn } from '../dom.js';
import { beginDraft, draftOf, dropDraft, field, isUnsaved, keepDraft, unsavedKeys } from '../drafts.js';
import { CHECKLISTS } from '../lists.js';
import { turnTo } from '../loading.js';
import { tell } from '../messages.js';
import { redraw, state } from '../state.js';
import { action, button, form, pill } from '../widgets.js';
import { t } from '../words.js';

/** @typedef {'edit' | 'triggers' | 'reject' | 'forget' | 'scope'} Form */

/** @type {Form[]} those that hold a person's work */
const EDITS = ['edit', 'triggers'];

/**
 * @param {Form} kind
 * @param {string} name
 */
export const keyOf = (kind, name) => `${kind} ${name}`;

/**
 * @param {Form} kind
 * @param {Reading} reading
 * @param {Fields} saved the first of which gets the focus
 */
export function openForm(kind, { name, version }, saved) {
  beginDraft(keyOf(kind, name), saved, version);
  redraw();
  focusOn(`field-${Object.keys(saved)[0]}`);
}

/**
 * @param {string} name
 * @param {...Form} others that the view has, beside the edits
 */
export const formOpenOn = (name, ...others) => [...EDITS, ...others].find((kind) => draftOf(keyOf(kind, name)));

/** @param {string} name */
export const hasUnsavedEdit = (name) => EDITS.some((kind) => isUnsaved(keyOf(kind, name)));

/** @param {string} name */
export const unsavedPill = (name) => hasUnsavedEdit(name) && pill(t('draft.unsaved'), 'warn');

/**
 * @param {string} key
 * @param {Draft | undefined} draft
 */
function bringBack(key, draft) {
  if (draft && !isUnsaved(key)) keepDraft(key, draft);
  tell('good', { text: t('draft.back') });
  redraw();
}

/** @param {string} key */
export function discardButton(key, id = 'discard') {
  const draft = draftOf(key);
  const discard = () => {
    if (isUnsaved(key)) tell('good', { text: t('draft.discarded'), undo: () => bringBack(key, draft) });
    dropDraft(key, draft);
    redraw();
  };
  return button(t(isUnsaved(key) ? 'draft.discard' : 'decide.cancel'), discard, { id });
}

/**
 * Saves an edit, which then waits like any other, and shows it there.
 * @template {'edit' | 'triggers'} Route
 * @param {Route} route
 * @param {Changes[Route]['body']} body
 */
export function saveEdit(route, body) {
  const key = keyOf(route, body.name);
  const draft = draftOf(key);
  return change(route, body, ({ kind }) => {
    dropDraft(key, draft);
    if (kind === 'reviewed') return t('decide.unchanged');
    turnTo('review', body.name);
    return t('decide.saved');
  }, isUnsaved(key) ? () => bringBack(key, draft) : undefined);
}

/**
 * A form of one field.
 * @param {Form} kind
 * @param {Reading} reading
 * @param {{label: string, hint: string, list?: string, tone: 'danger' | 'primary'}} looks
 * @param {(typed: string, close: () => void) => unknown} submit
 */
export function oneLineForm(kind, { name, token }, { label, hint, list, tone }, submit) {
  const key = keyOf(kind, name);
  const draft = draftOf(key);
  const line = field(key, 'line');
  return form('row', () => submit(line.value.trim(), () => dropDraft(key, draft)),
    el('input.grow', { id: 'field-line', placeholder: hint, 'aria-label': hint, autocomplete: 'off', list, ...line }),
    action(label, 'submit', { id: 'confirm', on: token, tone }),
    discardButton(key));
}

/**
 * Edits of what has gone meanwhile stay in sight until they are discarded.
 * @param {Snapshot} data
 */
export function strandedDrafts({ queue, skills, status }) {
  if (state.project) return undefined; // the lists are not whole
  const exists = (/** @type {string} */ name) => [...queue, ...skills].some((item) => item.name === name) || (name === CHECKLISTS && status.conventions?.source === 'store');
  return unsavedKeys().map((key) => {
    const [kind, name] = key.split(' ');
    const isStranded = EDITS.some((edit) => edit === kind) && !exists(name);
    return isStranded && el('section.card.stranded', { key },
      el('.row.between', {}, el('p.warn', {}, t('draft.stranded', { name })), discardButton(key, `discard-${kind}-${name}`)),
      Object.keys(draftOf(key)?.typed ?? {}).map((file) => el('textarea', { rows: 8, 'aria-label': file, ...field(key, file) })));
  });
}
