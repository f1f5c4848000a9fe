// The settings. A choice applies at once, and what is typed when it is applied.
/** @import {Draft} from '../drafts.js' */
/** @import {Setting, SettingValue, Snapshot} from '../types.js' */
import { change } from '../actions.js';
import { el, valueOf } from '../dom.js';
import { draftOf, dropDraft, field, isUnsaved } from '../drafts.js';
import { refresh } from '../loading.js';
import { ask } from '../messages.js';
import { redraw, state } from '../state.js';
import { action, button, form, pill } from '../widgets.js';
import { t, term } from '../words.js';

/** @type {Map<string, SettingValue>} choices that are on their way */
const chosen = new Map();

/** @param {Snapshot} data */
export function settingsView({ settings }) {
  const own = settings.filter(({ layer }) => layer === 'settings');
  const resetAll = () => ask({
    title: t('settings.resetAsk'),
    body: el('ul.rows', {}, own.map(({ key, value }) => el('li', {}, el('b', {}, key), ' ', el('code', {}, shown(value))))),
    yes: t('settings.resetAll'),
    then: () => reset(own),
  });
  return el('section.card.narrow', {},
    el('.row.between', {}, el('h2', {}, t('settings.title')), button(t('settings.resetAll'), resetAll, { id: 'reset', disabled: own.length === 0 })),
    el('ul.rows', {}, settings.filter(({ deploymentOnly }) => !deploymentOnly).map(settingRow)));
}

/** @param {SettingValue} value */
const shown = (value) => (Array.isArray(value) ? value.join(', ') || '[]' : String(value));

/** @param {SettingValue} value */
const asText = (value) => (Array.isArray(value) ? value.join('\n') : String(value));

/** @param {Setting[]} settings */
const keysOf = (settings) => settings.map(({ key }) => key);

/** @param {Setting[]} settings as they were, all of one layer */
function putBack(settings) {
  const done = () => t('undo.done', { names: keysOf(settings).join(', ') });
  if (settings[0].layer !== 'settings') return change('reset', { keys: keysOf(settings) }, done);
  return change('settings', Object.fromEntries(settings.map(({ key, value }) => [key, value])), done);
}

/** @param {Setting[]} settings */
const reset = (settings) => change('reset', { keys: keysOf(settings) }, () => t('settings.wasReset', { keys: keysOf(settings).join(', ') }), () => putBack(settings));

/**
 * @param {Setting} setting
 * @param {SettingValue} value
 * @param {Draft} [draft] that the value was typed in
 */
function apply(setting, value, draft) {
  const { key } = setting;
  return change('settings', { [key]: value }, () => {
    dropDraft(`setting ${key}`, draft);
    return t('settings.applied', { key, value: shown(value) });
  }, () => (Array.isArray(value) ? undoList(setting, value) : putBack([setting])));
}

/** @param {string} text */
const linesOf = (text) => text.split('\n').map((line) => line.trim()).filter(Boolean);

/**
 * Makes the change from base to mine in a list that others may have changed too.
 * @param {string[]} base
 * @param {string[]} mine
 * @param {string[]} theirs
 */
function mergeLists(base, mine, theirs) {
  const kept = mine.filter((entry) => theirs.includes(entry) || !base.includes(entry));
  return [...new Set([...kept, ...theirs.filter((entry) => !base.includes(entry))])];
}

/** @param {Setting} setting a list, which may have changed since the last poll */
async function latest(setting) {
  await refresh('asked');
  const now = state.data?.settings.find(({ key }) => key === setting.key) ?? setting;
  return { now, entries: /** @type {string[]} */ (now.value) };
}

/**
 * @param {Setting} setting
 * @param {string[]} base
 * @param {string[]} mine
 */
async function applyList(setting, base, mine) {
  const draft = draftOf(`setting ${setting.key}`);
  const { now, entries } = await latest(setting);
  return apply(now, mergeLists(base, mine, entries), draft);
}

/**
 * @param {Setting} before
 * @param {string[]} applied
 */
async function undoList(before, applied) {
  const { entries } = await latest(before);
  if (entries.join('\n') === applied.join('\n')) return putBack([before]);
  return putBack([{ ...before, layer: 'settings', value: mergeLists(applied, /** @type {string[]} */ (before.value), entries) }]);
}

/** @param {Setting} setting */
function changedMeanwhile({ key, value }) {
  const draft = draftOf(`setting ${key}`);
  if (!draft || draft.saved.value === asText(value)) return undefined;
  const outcome = Array.isArray(value) ? mergeLists(linesOf(draft.saved.value), linesOf(draft.typed.value), value) : draft.typed.value;
  return el('p.notice.warn', { id: `changed-${key}` }, t('settings.changed', { now: shown(value), outcome: shown(outcome) }));
}

/** @param {Setting} setting */
function settingRow(setting) {
  const { key, layer, meaning, min = 0, max } = setting;
  return el('li.row', { key },
    el('label.grow', { htmlFor: `setting-${key}` },
      el('b', {}, key), ' ', layer !== 'default' && pill(term('layer', layer), 'accent'), ' ', isUnsaved(`setting ${key}`) && pill(t('settings.notApplied'), 'warn'),
      el('.muted', {}, meaning, max && ` (${min}–${max})`),
      changedMeanwhile(setting)),
    layer === 'settings' && action(t('settings.reset'), () => reset([setting]), { id: `reset-${key}`, tone: 'small' }),
    typeof setting.value === 'object' || typeof setting.value === 'number' ? typedControl(setting) : choiceControl(setting));
}

/** @param {Setting} setting */
function choiceControl(setting) {
  const { key, choices = [] } = setting;
  const [id, value] = [`setting-${key}`, chosen.get(key) ?? setting.value];
  const choose = async (/** @type {SettingValue} */ next) => {
    chosen.set(key, next);
    await apply(setting, next);
    if (chosen.get(key) === next) chosen.delete(key);
    redraw();
  };
  if (typeof value === 'boolean') return el('input', { id, type: 'checkbox', checked: value, onchange: () => choose(!value) });
  return el('select', { id, value: String(value), onchange: (event) => choose(valueOf(event)) }, choices.map((choice) => el('option', { value: choice }, choice)));
}

/** @param {Setting} setting */
function typedControl(setting) {
  const { key, value, min = 0, max } = setting;
  const isList = Array.isArray(value);
  const props = { id: `setting-${key}`, ...field(`setting ${key}`, 'value', asText(value)) };
  const draft = draftOf(`setting ${key}`);
  const base = linesOf(draft?.saved.value ?? props.value);
  const asNumber = props.value === '' ? '' : Number(props.value); // an empty box is for the server to refuse, and is not 0
  return form('typed', () => (isList ? applyList(setting, base, linesOf(props.value)) : apply(setting, asNumber, draft)),
    action(t('settings.apply'), 'submit', { id: `apply-${key}`, tone: 'primary', disabled: !isUnsaved(`setting ${key}`) }),
    isList
      ? el('textarea', { rows: 2, spellcheck: false, placeholder: t('settings.listHint'), ...props })
      : el('input', { type: 'number', min: String(min), max: String(max), ...props }));
}
