// A unified diff.
/** @import {Tone} from '../widgets.js' */
import { el } from '../dom.js';
import { paged } from '../widgets.js';

const LINES = 1000;

/** @type {Partial<Record<string, Tone>>} */
const TONES = { '+': 'good', '-': 'bad', '@': 'accent', ' ': 'muted' };

/**
 * Gives each file one heading in place of its two lines. Only before a hunk can those not be content.
 * @param {string} diff
 */
function linesOf(diff) {
  const lines = diff.trimEnd().split('\n');
  const startsFile = (/** @type {number} */ i) => /^--- (a\/|\/dev\/null$)/.test(lines[i]) && lines[i + 1]?.startsWith('+++ ') && lines[i + 2]?.startsWith('@@ ');
  return lines.flatMap((text, i) => {
    if (i > 0 && startsFile(i - 1)) return [];
    if (!startsFile(i)) return [{ text, tone: TONES[text[0]] ?? 'heading' }];
    return [{ text: (text === '--- /dev/null' ? lines[i + 1] : text).replace(/^\S+ [ab]\//, ''), tone: 'heading' }];
  });
}

/**
 * @param {string} key
 * @param {string} diff
 */
export function diffView(key, diff) {
  const { shown, more } = paged(key, linesOf(diff), LINES);
  return [el('pre.diff', {}, shown.map(({ text, tone }) => el(`span.${tone}`, {}, text))), more];
}
