// The keyboard. An element names its own shortcut in aria-keyshortcuts.
// A letter that changes something counts only when it stands alone, so a word typed beside a field does nothing.
// One that only opens a field counts at once, and what follows goes into the field.
import { dropUntouched } from './drafts.js';
import { closePanel } from './frame.js';
import { ALONE_MS, isReady, noteKey, subjectOf } from './guard.js';
import { moveBy } from './loading.js';
import { tell } from './messages.js';
import { addressOf, isBusy, redraw, TABS } from './state.js';
import { t } from './words.js';

const TYPING_MS = 1200;
const FIELDS = 'input:not([type="checkbox"]), select, textarea';

/** @type {Partial<Record<string, number>>} */
const STEPS = { j: 1, k: -1 };

/** @type {(() => void) | undefined} calls off the press that waits to see whether a word follows */
let callOff;
let typingUntil = 0;

/** Whoever reaches for the pointer has stopped typing. */
export function endWord() {
  typingUntil = 0;
}

/**
 * Escape leaves a field, and closes a form that holds nothing new. With nothing else to do, it closes DSH's drawer.
 * @param {boolean} inField
 */
function backOut(inField) {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (dropUntouched()) redraw();
  else if (!inField) closePanel();
}

/** @param {HTMLElement} control */
function pressIfAlone(control) {
  if (!isReady(control)) return;
  const subject = subjectOf(control);
  const timer = setTimeout(() => {
    callOff?.();
    if (subjectOf(control) === subject && isReady(control)) control.click();
  }, ALONE_MS);
  control.toggleAttribute('data-pressed', true);
  callOff = () => {
    clearTimeout(timer);
    control.removeAttribute('data-pressed');
    callOff = undefined;
  };
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined} what its key does here
 */
function commandFor({ key, repeat }) {
  const [step, tab] = [STEPS[key], TABS[Number(key) - 1]];
  if (step) return () => moveBy(step);
  if (tab) return () => location.assign(addressOf(tab));
  const target = [...document.querySelectorAll('[aria-keyshortcuts]')].find((node) => node.ariaKeyShortcuts === key);
  if (!(target instanceof HTMLElement)) return undefined;
  if (target.matches(FIELDS)) return () => target.focus();
  if (subjectOf(target)) return () => pressIfAlone(target);
  return () => repeat || (isBusy() && target.closest('#detail')) || target.click();
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, timeStamp } = event;
  const inField = event.target instanceof Element && event.target.matches(FIELDS);
  if (event.isComposing || document.querySelector('dialog[open]')) return;
  if (key === 'Escape') {
    callOff?.();
    backOut(inField);
    return;
  }
  const isHeld = event.repeat && !STEPS[key];
  const isTyped = key.length === 1 || key === 'Enter';
  if (key.length === 1) noteKey(event, !inField);
  if (inField || isHeld || !isTyped || event.ctrlKey || event.metaKey || event.altKey) return;
  const command = commandFor(event);
  const continuesWord = (callOff !== undefined || timeStamp < typingUntil) && key !== '/';
  callOff?.();
  if (!continuesWord && (key === ' ' || key === 'Enter')) return; // by itself, it scrolls or presses what has the focus
  event.preventDefault();
  if (command && !continuesWord) {
    command();
    return;
  }
  typingUntil = timeStamp + TYPING_MS;
  if (continuesWord) tell('bad', { text: t('keys.typed') });
  redraw();
}
