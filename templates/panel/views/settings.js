// The settings. A choice applies at once, and what is typed when it is applied.
/** @import {Setting, SettingValue, Snapshot} from '../types.js' */
import { change } from '../actions.js';
import { el, valueOf } from '../dom.js';
import { draftOf, dropDraft, field, isUnsaved } from '../drafts.js';
import { ask } from '../messages.js';
import { redraw } from '../state.js';
import { action, button, form, pill } from '../widgets.js';
import { t, term, translated } from '../words.js';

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
 */
function apply(setting, value) {
  const { key } = setting;
  const draft = draftOf(`setting ${key}`);
  return change('settings', { [key]: value }, () => {
    dropDraft(`setting ${key}`, draft);
    return t('settings.applied', { key, value: shown(value) });
  }, () => putBack([setting]));
}

/** @param {Setting} setting */
function settingRow(setting) {
  const { key, layer, meaning, min = 0, max } = setting;
  return el('li.row', { key },
    el('label.grow', { htmlFor: `setting-${key}` },
      el('b', {}, key), ' ', layer !== 'default' && pill(term('layer', layer), 'accent'), ' ', isUnsaved(`setting ${key}`) && pill(t('settings.notApplied'), 'warn'),
      el('.muted', {}, translated('setting', key, meaning), max && ` (${min}–${max})`)),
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
  const props = { id: `setting-${key}`, ...field(`setting ${key}`, 'value', isList ? value.join('\n') : String(value)) };
  const lines = props.value.split('\n').map((line) => line.trim()).filter(Boolean);
  const asNumber = props.value === '' ? '' : Number(props.value); // an empty box is for the server to refuse, and is not 0
  return form('typed', () => apply(setting, isList ? lines : asNumber),
    action(t('settings.apply'), 'submit', { id: `apply-${key}`, tone: 'primary', disabled: !isUnsaved(`setting ${key}`) }),
    isList
      ? el('textarea', { rows: 2, spellcheck: false, placeholder: t('settings.listHint'), ...props })
      : el('input', { type: 'number', min: String(min), max: String(max), ...props }));
}
