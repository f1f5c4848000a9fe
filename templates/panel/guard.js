// The one guard against acting on what nobody has had time to see. A control that changes something
// says in data-acts what it acts on. It rests for a moment after it appears, moves or takes on another subject.
import { isBusy } from './state.js';

const REST_MS = 500;

/** @type {WeakMap<Element, number>} the timer that ends each control's rest */
const resting = new WeakMap();

const controls = () => [...document.querySelectorAll('[data-acts]')];

/** @param {Element} control */
export const subjectOf = (control) => control.getAttribute('data-acts');

/** @param {Element} control */
function standingOf(control) {
  const { x, y } = control.getBoundingClientRect();
  return `${Math.round(x)} ${Math.round(y)} ${subjectOf(control)}`;
}

/** @param {Element} control */
function rest(control) {
  clearTimeout(resting.get(control));
  control.ariaDisabled = 'true';
  resting.set(control, window.setTimeout(() => { control.ariaDisabled = null; }, REST_MS));
}

/** @param {() => void} draw changes the page */
export function guarding(draw) {
  const before = new Map(controls().map((control) => [control, standingOf(control)]));
  draw();
  controls().filter((control) => before.get(control) !== standingOf(control)).forEach(rest);
}

/** @param {Element} control */
export const isReady = (control) => control.isConnected && !control.ariaDisabled && !isBusy();

/** A key that follows another sooner than this is part of the same word. */
export const ALONE_MS = 400;

let lastShortcut = { at: -Infinity, ranOn: false };

/**
 * @param {KeyboardEvent} event
 * @param {boolean} isShortcut
 */
export function noteKey({ timeStamp }, isShortcut) {
  if (isShortcut) lastShortcut = { at: timeStamp, ranOn: false };
  else if (timeStamp - lastShortcut.at < ALONE_MS) lastShortcut.ranOn = true;
}

/** Whether the key that opened a field may have been the first letter of a word. */
export const wasOpenedMidWord = () => lastShortcut.ranOn;

/** @type {EventTarget | null} */
let lastClicked = null;

/** @param {MouseEvent} event as it is captured */
export function screenClick(event) {
  const control = event.target instanceof Element ? event.target.closest('[data-acts]') : null;
  const isRepeat = event.detail > 1;
  const isEnterInForm = event.detail === 0 && control?.matches('[type="submit"]');
  const isRefused = control ? isRepeat || !(isEnterInForm || isReady(control)) : isRepeat && event.target !== lastClicked;
  if (event.detail > 0) lastShortcut.ranOn = false; // the pointer says what is meant
  if (!isRepeat) lastClicked = event.target;
  if (!isRefused) return;
  event.preventDefault();
  event.stopPropagation();
}
