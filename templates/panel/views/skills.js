// The list of live skills, and of those that can come back.
/** @import {Skill, Snapshot} from '../types.js' */
import { change } from '../actions.js';
import { el, valueOf } from '../dom.js';
import { isHeld } from '../drafts.js';
import { matchingSkills } from '../lists.js';
import { choose, relist } from '../loading.js';
import { state } from '../state.js';
import { action, card, emptyState, paged } from '../widgets.js';
import { t } from '../words.js';
import { skillTags, skillView } from './skill.js';
import { detailPane, listRow, pageOf, splitView } from './split.js';

const RESTORABLE = 20;

/** @param {Snapshot} data */
export function skillsView({ skills, restorable }) {
  const { shown, more } = paged('restorable', restorable, RESTORABLE);
  const isSearching = state.search !== '' || document.activeElement?.id === 'search';
  return el('.stack', {},
    (skills.length > 0 || isSearching) && searchBox(),
    skillList(skills),
    restorable.length > 0 && card(t('skills.gone'), el('ul.rows', {}, shown.map(restoreRow)), more));
}

/** @param {Skill[]} skills */
function skillList(skills) {
  const matches = matchingSkills();
  if (matches.length === 0 && !isHeld()) {
    return skills.length === 0 ? emptyState(t('skills.empty'), t('skills.emptyNext')) : emptyState(t('skills.noMatch'), t('skills.noMatchNext'));
  }
  const { shown, more } = pageOf(matches);
  return splitView([shown.map((skill) => listRow(skill.name, skillTags(skill), { note: skill.line })), more], detailPane(skillView));
}

function searchBox() {
  const oninput = (/** @type {Event} */ event) => {
    state.search = valueOf(event);
    relist();
  };
  return el('input', { id: 'search', type: 'search', value: state.search, oninput, placeholder: `${t('skills.search')}  /`, 'aria-label': t('skills.search'), 'aria-keyshortcuts': '/' });
}

/** @param {string} name */
function restoreRow(name) {
  const restore = () => change('restore', { name, project: state.project }, () => {
    choose(name);
    return t('skills.restored', { name });
  });
  return el('li.row', { key: name }, el('span.grow', {}, name), action(t('skills.restore'), restore, { id: `restore-${name}` }));
}
