// Characters that an agent reads and a person would not see.

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Co}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u00a0\u2007\u202f\u2800]/u;
const PLAIN = /[\t\n]|\r(?=\n|$)|(?<=\p{Extended_Pictographic})\ufe0f|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d(?=\p{Extended_Pictographic})/u;
const RUN = new RegExp(`((?:(?!${PLAIN.source})${INVISIBLE.source})+)`, 'u');

// Unicode's tag characters mirror ASCII, and models read them as such.
const TAGS = /[\u{e0020}-\u{e007e}]+|[^]/gu;
const FIRST_TAG = 0xe0000;

/** @param {string} character */
const codeOf = (character) => character.codePointAt(0) ?? 0;

/** @param {string} run */
const spell = (run) => (run.match(TAGS) ?? []).map((part) => {
  const isTags = codeOf(part) >= FIRST_TAG + 0x20 && codeOf(part) < FIRST_TAG + 0x7f;
  if (isTags) return `U+E00xx "${[...part].map((tag) => String.fromCodePoint(codeOf(tag) - FIRST_TAG)).join('')}"`;
  return `U+${codeOf(part).toString(16).toUpperCase().padStart(4, '0')}`;
}).join(' ');

/**
 * Cuts text into pieces, of which every second spells a run of invisible characters.
 * @param {string} text
 */
export const cutAtInvisibles = (text) => (INVISIBLE.test(text) ? text.split(RUN).map((piece, i) => (i % 2 ? spell(piece) : piece)) : [text]);
