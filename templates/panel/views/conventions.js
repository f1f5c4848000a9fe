// The checklists, and the audit of who read them.
/** @import {AuditRow, Conventions, Snapshot} from '../types.js' */
import { change } from '../actions.js';
import { el } from '../dom.js';
import { isHeld } from '../drafts.js';
import { ago, brief } from '../format.js';
import { state } from '../state.js';
import { action, card, emptyState, paged, pill } from '../widgets.js';
import { hostTitle, t } from '../words.js';
import { skillView } from './skill.js';
import { detailPane } from './split.js';

const ROWS = 8;

/** @param {Snapshot} data */
export function conventionsView({ status: { conventions }, audit }) {
  if (!conventions && !isHeld()) {
    const start = () => change('conventions', { lang: state.lang }, () => t('checklists.started'));
    return emptyState(t('checklists.empty'), t('checklists.emptyNext'), action(t('checklists.start'), start, { tone: 'primary', id: 'start' }));
  }
  const { shown, more } = paged('audit', audit, ROWS);
  return el('.stack', {},
    conventions && checklistsCard(conventions),
    card(t('audit.title'), audit.length > 0 ? [auditTable(shown), more] : el('p.muted', {}, t('audit.empty'))),
    (conventions?.source === 'store' || isHeld()) && detailPane(skillView));
}

/** @param {Conventions} conventions */
const checklistsCard = ({ dir, source, version, guard, lapsed, lastAudit }) => card(t('checklists.title'),
  el('p', {}, el('code', {}, dir), source !== 'store' && el('span.muted', {}, ' ', t('checklists.elsewhere', { source }))),
  el('.row', {},
    pill(t('checklists.version', { version }), 'accent'),
    guard ? pill(t('checklists.guardOn'), 'good') : pill(t('checklists.guardOff')),
    pill(`${t(lapsed ? 'audit.lapsed' : 'audit.last')} · ${ago(lastAudit)}`, lapsed ? 'warn' : 'muted'),
    el('span.grow'),
    action(t('audit.record'), () => change('audit', {}, () => t('audit.recorded')), { id: 'audit' })));

const COLUMNS = /** @type {const} */ (['session', 'result', 'host', 'project', 'last', 'rings', 'reads', 'denials']);

/** @param {AuditRow} row */
const cellsOf = (row) => ({
  session: el('code', { title: row.session }, row.session.replace(/^session-/, '').slice(0, 8)),
  result: [row.missed ? pill(t('audit.missed'), 'bad') : pill(t('audit.fine'), 'good'), ' ', row.stoodDown && pill(t('audit.stoodDown'), 'warn')],
  host: hostTitle(row.host),
  project: brief(row.project),
  last: ago(row.last),
  rings: row.rings,
  reads: row.reads,
  denials: row.denials,
});

/** @param {AuditRow[]} audit */
const auditTable = (audit) => el('.scroll', { tabIndex: 0 }, el('table', {},
  el('thead', {}, el('tr', {}, COLUMNS.map((column) => el('th', {}, t(`column.${column}`))))),
  el('tbody', {}, audit.map(cellsOf).map((cells) => el('tr', {}, COLUMNS.map((column) => el('td', {}, cells[column])))))));
