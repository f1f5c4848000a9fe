// Where skills come from and go to: teams' remotes, followed repositories and folders.
/** @import {Added, Changes, Remote, Snapshot} from '../types.js' */
/** @import {Tone} from '../widgets.js' */
import { askAboutDoubts, change } from '../actions.js';
import { el } from '../dom.js';
import { draftOf, dropDraft, field } from '../drafts.js';
import { ask } from '../messages.js';
import { addressOf, redraw } from '../state.js';
import { action, button, card, form, inline, paged, pill, working } from '../widgets.js';
import { t, term } from '../words.js';
import { isSyncing, sync, syncReport } from './sync.js';

const RESULTS = 50;

/** @param {Snapshot} data */
export function sourcesView({ status: { remotes = [] } }) {
  return el('.stack', {},
    el('section.card', {},
      el('.row', {},
        el('h2.grow', {}, t('sources.title')),
        remotes.length > 0 && action(t('sync.all'), () => sync(remotes), { id: 'sync', tone: 'primary', disabled: isSyncing() })),
      remotes.length > 0 ? el('ul.rows', {}, remotes.map(remoteRow)) : el('p.muted', {}, t('sources.none'))),
    el('.pair', {}, joinCard(), addCard()),
    addedCard());
}

/** @param {Remote} remote */
function remoteRow(remote) {
  const { name, url, followed, ref } = remote;
  const leave = () => ask({
    title: t('sources.leaveAsk', { name }), body: el('p', {}, t('sources.leaveAbout')), yes: t('sources.leave'),
    then: () => change('leave', { name }, () => t('sources.left', { name })),
  });
  return el('li.part', { key: name },
    el('.row', {},
      el('.grow', {}, el('b', {}, name), ' ', pill(t(followed ? 'sources.followed' : 'sources.team'), followed ? 'muted' : 'accent'), el('.muted', {}, url, ref && ` · ${ref}`)),
      action(t('sync.one'), () => sync([remote]), { id: `sync-${name}`, disabled: isSyncing() }),
      !followed && action(t('sync.propose'), () => sync([remote], true), { id: `propose-${name}`, disabled: isSyncing() }),
      button(t('sources.leave'), leave, { id: `leave-${name}`, tone: 'danger', disabled: isSyncing() })),
    syncReport(name));
}

/**
 * @param {string} key
 * @param {string} name
 * @param {string} label
 */
const labelled = (key, name, label) => el('label.grow.labelled', {}, el('span.muted', {}, label), el('input', { id: `${key}-${name}`, spellcheck: false, autocomplete: 'off', ...field(key, name) }));

/**
 * @param {string} key
 * @param {string} name
 */
const typedIn = (key, name) => field(key, name).value.trim();

function joinCard() {
  const draft = draftOf('join');
  const join = () => change('join', { url: typedIn('join', 'url'), name: typedIn('join', 'name') }, ({ name }) => {
    dropDraft('join', draft);
    return t('sources.joined', { name });
  });
  return card(t('sources.join'), form('stack', join,
    el('p.muted', {}, t('sources.joinAbout')),
    labelled('join', 'url', t('sources.url')),
    labelled('join', 'name', t('sources.name')),
    el('.row', {}, action(t('sources.joinDo'), 'submit', { id: 'join', disabled: !typedIn('join', 'url') }))));
}

/** @type {{added: Added[], again: () => unknown} | undefined} */
let lastAdd;
let isAdding = false;

/** @param {Changes['add']['body']} body */
async function add(body) {
  const draft = draftOf('add');
  isAdding = true;
  await change('add', body, (added) => {
    lastAdd = { added, again: () => add(body) };
    if (typedIn('add', 'url') === body.url) dropDraft('add', draft);
    return t('sources.added', { n: added.filter(({ result }) => WAITING.includes(result)).length, total: added.length });
  });
  isAdding = false;
  redraw();
}

function addCard() {
  const submit = () => add({ url: typedIn('add', 'url'), ref: typedIn('add', 'ref'), skills: typedIn('add', 'skills').split(/[\s,]+/).filter(Boolean) });
  return card(t('sources.add'), form('stack', submit,
    el('p.muted', {}, inline(t('sources.addAbout'))),
    labelled('add', 'url', t('sources.place')),
    el('.row', {}, labelled('add', 'ref', t('sources.ref')), labelled('add', 'skills', t('sources.skills'))),
    el('.row', {}, action(t('sources.addDo'), 'submit', { id: 'add', disabled: !typedIn('add', 'url') }), isAdding && working(t('sources.adding')))));
}

const WAITING = ['proposed', 'edit proposed', 'conflict'];

/** @type {Partial<Record<string, Tone>>} */
const RESULT_TONES = { proposed: 'good', 'edit proposed': 'good', conflict: 'bad', refused: 'bad', 'in doubt': 'warn' };

function addedCard() {
  if (!lastAdd) return undefined;
  const { added, again } = lastAdd;
  const { shown, more } = paged('added', added, RESULTS);
  return card(t('sources.lastAdded'), el('ul.rows', { id: 'added' }, shown.map(({ name, path, result, error, mended, notes = [], doubts }) => el('li.row', {},
    pill(term('result', result), RESULT_TONES[result]),
    WAITING.includes(result) ? el('a', { href: addressOf('review', name) }, name) : name || path,
    el('span.muted.grow', {}, doubts ? '' : [error, ...mended, ...notes].filter(Boolean).join('; ')),
    doubts && button(t('doubts.decide'), () => askAboutDoubts(name, doubts, again), { id: `doubts-${name}`, tone: 'small' })))), more);
}
