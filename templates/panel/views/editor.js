// Editing files, and merging the edit with a version that came meanwhile.
/** @import {Sketch} from '../dom.js' */
/** @import {Draft} from '../drafts.js' */
/** @import {Reading} from '../types.js' */
/** @import {Edit} from './files.js' */
import { change } from '../actions.js';
import { el, focusOn } from '../dom.js';
import { asTyped, changedFields, draftOf, field, keepDraft, keyOf } from '../drafts.js';
import { action, button, form } from '../widgets.js';
import { t } from '../words.js';
import { changedSince } from './changed.js';
import { filesView } from './files.js';
import { editControls, endingElsewhere, openForm, saveEdit } from './forms.js';

/** @param {Reading} reading */
export const editButton = (reading) => button(t('decide.edit'), () => openForm('edit', reading, reading.files), { id: 'edit', key: 'e' });

/**
 * @param {Reading} reading
 * @returns {Edit}
 */
export const fileEditor = (reading) => (path, text) => openForm('edit', reading, { [path]: text });

/**
 * The typed files, with the line ends that each had.
 * @param {Draft} draft
 * @param {string[]} files
 */
const asSaved = ({ typed, saved }, files) => Object.fromEntries(files.map((file) => [
  file, /^[^\n]*\r\n/.test(saved[file]) ? typed[file].replaceAll('\n', '\r\n') : typed[file],
]));

/**
 * @param {Reading} reading
 * @param {Draft} draft
 */
function merge({ name, version }, draft) {
  const key = keyOf('edit', name);
  return change('merge', { name, from: draft.version ?? '', version, files: asSaved(draft, Object.keys(draft.typed)) }, ({ files, conflicts }) => {
    if (draftOf(key) !== draft) return t('draft.mergeAgain');
    keepDraft(key, { ...draft, version, typed: Object.fromEntries(Object.entries(files).map(([file, text]) => [file, asTyped(text)])) });
    focusOn(`field-${Object.keys(files)[0]}`); // the button that had the focus is about to go
    return conflicts ? t('draft.mergedWithConflicts', { files: conflicts.join(', ') }) : t('draft.merged');
  });
}

/**
 * @param {Reading} reading
 * @param {(controls: Sketch) => Sketch} head puts the controls where they stay in sight
 */
export function editorView(reading, head) {
  const { name, token, version, kind } = reading;
  const key = keyOf('edit', name);
  const draft = draftOf(key) ?? { typed: {}, saved: {} };
  const files = Object.keys(draft.typed);
  const isOvertaken = draft.version !== version;
  const hasMarkers = files.some((file) => /^(<{7} ours|>{7} theirs)$/m.test(draft.typed[file]));
  const save = () => saveEdit('edit', { name, token, files: asSaved(draft, kind === 'conflict' ? files : changedFields(draft)) });
  const ending = endingElsewhere(reading) ?? {
    submit: isOvertaken ? () => merge(reading, draft) : save,
    control: action(t(isOvertaken ? 'draft.merge' : 'decide.save'), 'submit', { id: isOvertaken ? 'merge' : 'save', on: token, tone: 'primary' }),
    notice: isOvertaken && changedSince(reading, draft.version ?? '', t('draft.overtaken')),
  };
  return form('stack', ending.submit,
    head(editControls(key, ending)),
    ending.notice,
    hasMarkers && el('p.notice.warn', {}, t('draft.markers')),
    files.map((file) => el('label.part', { key: file }, el('h3', {}, file), el('textarea', { id: `field-${file}`, rows: 18, spellcheck: false, ...field(key, file) }))),
    !isOvertaken && filesView(reading, { open: 0, edit: fileEditor(reading), except: files }));
}
