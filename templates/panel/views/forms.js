// What the forms on a proposal or a skill have in common.
/** @import {Child, Sketch} from '../dom.js' */
/** @import {Draft, Fields, Form} from '../drafts.js' */
/** @import {Tab} from '../state.js' */
/** @import {Changes, Reading} from '../types.js' */
import { change } from '../actions.js';
import { el, focusOn } from '../dom.js';
import { beginDraft, draftKeys, draftOf, dropDraft, field, formInView, isUnsaved, keepDraft, keyOf } from '../drafts.js';
import { wasOpenedMidWord } from '../guard.js';
import { CHECKLISTS, listedNames } from '../lists.js';
import { turnTo } from '../loading.js';
import { ask, tell } from '../messages.js';
import { addressOf, redraw, state } from '../state.js';
import { action, button, form, pill } from '../widgets.js';
import { t } from '../words.js';
import { acknowledgement, hasUnseenChange } from './changed.js';

/** @type {Form[]} those that hold a person's work */
const EDITS = ['edit', 'triggers'];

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
 * The tab in which an edit can be saved: what waits under a name comes before the live skill.
 * @param {string} name
 * @returns {Tab | undefined}
 */
function tabForEditing(name) {
  const { queue = [], skills = [], status } = state.data ?? {};
  if (queue.some((item) => item.name === name)) return 'review';
  if (name === CHECKLISTS && status?.conventions?.source === 'store') return 'conventions';
  return skills.some((item) => item.name === name) ? 'skills' : undefined;
}

/** @typedef {{submit: () => unknown, control?: Child, notice?: Child}} Ending how a form is finished */

/**
 * A form stays when its subject has gone from the tab, and only its ending changes.
 * @param {string} name
 * @returns {Ending | undefined}
 */
function endingIfGone(name) {
  if (listedNames().includes(name)) return undefined;
  return { submit: () => {}, notice: el('p.notice.warn.stranded', {}, t('draft.gone', { name })) };
}

/**
 * An edit that can no longer be saved in this tab leads to the one where it can.
 * @param {Reading} reading
 * @returns {Ending | undefined}
 */
export function endingElsewhere({ name, waits }) {
  const [gone, tab] = [endingIfGone(name), tabForEditing(name)];
  if (!tab || tab === state.tab || !(gone || waits)) return gone;
  return {
    submit: () => location.assign(addressOf(tab, name)),
    control: action(t('draft.carryOn', { tab: t(`tab.${tab}`) }), 'submit', { id: 'carry-on', tone: 'primary' }),
    notice: el('p.notice.warn', {}, t(tab === 'review' ? 'draft.changeWaits' : 'draft.decided', { name })),
  };
}

/**
 * The controls of an edit.
 * @param {string} key
 * @param {Ending} ending
 * @returns {Sketch}
 */
export const editControls = (key, { control }) => el('.row', {}, control, discardButton(key), el('span.muted', {}, t('draft.kept')));

/**
 * A form of one field.
 * @param {Form} kind
 * @param {Reading} reading
 * @param {{label: string, hint: string, list?: string, tone: 'danger' | 'primary'}} looks
 * @param {(typed: string, close: () => void) => unknown} submit
 */
export function oneLineForm(kind, reading, { label, hint, list, tone }, submit) {
  const { name, token } = reading;
  const key = keyOf(kind, name);
  const draft = draftOf(key);
  const line = field(key, 'line');
  const askToRead = () => {
    tell('bad', { text: t('changed.readFirst') });
    redraw();
  };
  /** @type {Ending} */
  const ending = endingIfGone(name) ?? (hasUnseenChange(reading)
    ? { submit: askToRead, control: acknowledgement(reading, () => focusOn('field-line')) }
    : { submit: () => submit(line.value.trim(), () => dropDraft(key, draft)), control: action(label, 'submit', { id: 'confirm', on: token, tone }) });
  return form('row', ending.submit,
    el('input.grow', { id: 'field-line', placeholder: hint, 'aria-label': hint, autocomplete: 'off', list, ...line }),
    ending.control, discardButton(key), ending.notice);
}

/**
 * "formatter" and Enter, meant for the search box, are the same keys as f and a quick reason.
 * @param {{key: string, reason: string, title: string, yes: string}} question
 * @param {() => unknown} then
 */
export function askIfMidWord({ key, reason, title, yes }, then) {
  if (reason && wasOpenedMidWord()) ask({ title, body: el('p', {}, t('keys.gaveReason', { key, reason })), yes, then });
  else then();
}

/** Edits of what has gone meanwhile stay in sight until they are discarded. */
export function strandedDrafts() {
  const shownKind = formInView();
  const shownKey = shownKind && keyOf(shownKind, state.detail?.name ?? '');
  const typedIn = document.activeElement?.closest('[data-draft]')?.getAttribute('data-draft');
  const isStranded = (/** @type {string} */ key) => {
    const [kind, name] = key.split(' ');
    const listsAreWhole = !state.project;
    return listsAreWhole && key !== shownKey && EDITS.some((edit) => edit === kind) && !tabForEditing(name);
  };
  const keys = draftKeys().filter((key) => key === typedIn || (isUnsaved(key) && isStranded(key)));
  return keys.map((key) => {
    const [kind, name] = key.split(' ');
    return el('section.card.stranded', { key, 'data-draft': key },
      el('.row.between', {}, el('p.warn', {}, t('draft.stranded', { name })), discardButton(key, `discard-${kind}-${name}`)),
      Object.keys(draftOf(key)?.typed ?? {}).map((file) => el('textarea', { rows: 8, 'aria-label': file, ...field(key, file) })));
  });
}
