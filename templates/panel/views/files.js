// A skill's files, with all of their text.
/** @import {Child} from '../dom.js' */
/** @import {FileText, ListedFile, Piece, Reading} from '../types.js' */
import { el } from '../dom.js';
import { bytes } from '../format.js';
import { lookUp } from '../lookup.js';
import { redraw } from '../state.js';
import { button, cutShort, fold, link, paged, pill, working } from '../widgets.js';
import { t } from '../words.js';

const FILES = 50;
const LINES = 2000;

/** @type {Set<string>} the files that are shown as they were written */
const asSource = new Set();

/** @type {Set<string>} each version and path whose content has been on the page */
const opened = new Set();

/**
 * What an approval would take in without its having been on the page: files that no diff shows, or the end of a long diff.
 * @param {Reading} reading
 */
export function unshownParts({ name, version, isNew, listing }) {
  const toRead = listing.filter(({ undiffed }) => isNew || undiffed).map(({ path }) => path);
  const unread = toRead.filter((path) => !opened.has(`${version}/${path}`) || cutShort.has(`${name}/${path}`));
  return !isNew && cutShort.has(`diff-${name}`) ? [t('review.diffEnd'), ...unread] : unread;
}

/** @typedef {(path: string, text: string) => void} Edit */

/**
 * @param {Reading} reading
 * @param {{open: number, edit?: Edit, except?: string[]}} options open is how many may start open, beside a new skill's programs
 */
export function filesView(reading, { open, edit, except = [] }) {
  const { name, isNew, listing, local = [] } = reading;
  const { shown, more } = paged(`files-${name}`, listing.filter(({ path }) => !except.includes(path)), FILES);
  /** @type {(file: ListedFile, i: number) => boolean} */
  const startsOpen = ({ document, executable }, i) => (i < open && Boolean(document)) || Boolean(open > 0 && isNew && executable);
  return el('.files', {},
    shown.map((file, i) => fold(`${name}/${file.path}`, headingOf(file), () => contentOf(reading, file, edit), startsOpen(file, i))),
    more,
    local.length > 0 && el('p.muted', {}, t('files.local', { files: local.map(({ path }) => path).join(', ') })));
}

/** @param {ListedFile} file */
const headingOf = ({ path, size, executable }) => [el('b', {}, path), executable && pill(t('files.executable'), 'warn'), el('span.muted', {}, bytes(size))];

/**
 * @param {Reading} reading
 * @param {ListedFile} file
 * @param {Edit} [edit]
 */
function contentOf({ name, version }, { path, document }, edit) {
  const { answer, pending, error } = document ? { answer: document } : lookUp('file', { version, path }, { slot: `${name}/${path}` });
  if (pending || !answer) return pending ? working(t('frame.loading')) : el('p.notice.bad', {}, error);
  opened.add(`${version}/${path}`);
  if (answer.binary) return el('p.muted.text', {}, t('files.binary'));
  const key = `${name}/${path}`;
  const toggle = () => {
    if (!asSource.delete(key)) asSource.add(key);
    redraw();
  };
  return [
    el('.tools', {},
      answer.pieces && button(t(asSource.has(key) ? 'files.laidOut' : 'files.source'), toggle, { id: `source-${key}`, tone: 'small' }),
      edit && answer.editable && button(t('decide.edit'), () => edit(path, answer.text), { id: `edit-${key}`, tone: 'small' })),
    answer.pieces && !asSource.has(key) ? laidOut(answer) : sourceView(key, answer.text),
  ];
}

/**
 * @param {string} key
 * @param {string} text
 */
function sourceView(key, text) {
  const { shown, more } = paged(key, text.trimEnd().split('\n'), LINES);
  return el('.source', {}, el('pre', {}, shown.join('\n')), more);
}

/** @param {FileText} text */
const laidOut = ({ header, pieces = [] }) => el('.rendered', {},
  header && el('pre.front', {}, header.trim().split('\n').slice(1, -1).join('\n')),
  el('.text', {}, pieces.map(pieceView)));

/**
 * @param {Piece} piece
 * @returns {Child}
 */
function pieceView({ text, tag, start = 0, parts = [] }) {
  if (!tag) return text;
  if (tag === 'a') return link(parts[0].text ?? '');
  if (tag === 'ol') return el('ol', { start }, parts.map(pieceView));
  return el(tag, {}, parts.map(pieceView));
}
