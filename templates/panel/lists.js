// Which names each tab lists, and in what order.
/** @import {Proposal, Skill} from './types.js' */
import { isHeld } from './drafts.js';
import { lookUp } from './lookup.js';
import { state, stateEvents } from './state.js';

export const CHECKLISTS = 'checklists';

/** @type {Map<string, number>} the order in which groups and proposals were first seen, which no refresh changes */
const arrivals = new Map();

/** @param {string} key */
function arrivalOf(key) {
  if (!arrivals.has(key)) arrivals.set(key, arrivals.size);
  return arrivals.get(key) ?? 0;
}

/** @typedef {{key: string, waits: boolean, scope: string, origin: string, source: string, proposals: Proposal[]}} Group */

/**
 * The queue by project and source: first what waits, and then what is live and unreviewed.
 * @returns {Group[]}
 */
export function queueGroups() {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const proposal of state.data?.queue ?? []) {
    const { name, kind, why, scope = '', origin, source = '' } = proposal;
    const waits = kind !== 'unreviewed' || Boolean(why);
    const key = JSON.stringify([waits, scope, origin, source]);
    const group = groups.get(key) ?? { key, waits, scope, origin, source, proposals: [] };
    groups.set(key, group);
    group.proposals.push(proposal);
    [key, name].forEach(arrivalOf);
  }
  for (const { proposals } of groups.values()) proposals.sort((a, b) => arrivalOf(a.name) - arrivalOf(b.name));
  return [...groups.values()].sort((a, b) => Number(b.waits) - Number(a.waits) || arrivalOf(a.key) - arrivalOf(b.key));
}

/** @returns {(Skill & {line?: string})[]} each with the line in which the search found it */
export function matchingSkills() {
  const { skills = [], head = '' } = state.data ?? {};
  const words = state.search.trim();
  if (!words) return skills;
  const answered = () => void stateEvents.dispatchEvent(new Event('relisted'));
  const { answer } = lookUp('search', { words, head }, { isTyped: true, answered });
  if (!answer) return skills;
  const lines = new Map(answer.map(({ name, line }) => [name, line]));
  return skills.filter(({ name }) => lines.has(name) || (name === state.selected && isHeld())).map((skill) => ({ ...skill, line: lines.get(skill.name) }));
}

/** The names in the current tab's list, if it has one. */
export function listedNames() {
  switch (state.tab) {
    case 'review': return queueGroups().flatMap(({ proposals }) => proposals.map(({ name }) => name));
    case 'skills': return matchingSkills().map(({ name }) => name);
    case 'conventions': return state.data?.status.conventions?.source === 'store' ? [CHECKLISTS] : [];
    default: return [];
  }
}
