// The live skills, each with its effect and history.

/** @returns {any[]} */
function matchingSkills() {
  const words = state.search.toLowerCase().split(/\s+/);
  return state.data.skills.filter((/** @type {any} */ skill) => words.every((w) => `${skill.name} ${skill.description} ${skill.scope}`.toLowerCase().includes(w)));
}

/** @param {any} skill */
const skillTags = (skill) => [
  skill.fault ? pill(t('invalid', '无效'), 'bad') : skill.reviewed ? pill(t('reviewed', '已审阅'), 'good') : kindPill('unreviewed'),
  skill.shared && pill(t('shared', '已共享'), 'accent'),
  el('span.muted', {}, brief(skill.scope)),
];

function skillsView() {
  const { skills, restorable, status } = state.data;
  const matches = matchingSkills();
  const search = (/** @type {any} */ event) => {
    if (event.isComposing) return;
    state.search = event.target.value;
    render();
    if (!matchingSkills().some((skill) => skill.name === state.selected)) void select(matchingSkills()[0]?.name ?? '');
  };
  const searchBox = el('input.grow', { id: 'search', type: 'search', value: state.search, oninput: search, placeholder: t('Search skills  /', '搜索技能  /'), 'aria-label': t('Search skills', '搜索技能'), 'aria-keyshortcuts': '/' });
  searchBox.addEventListener('compositionend', search);
  const restoreRow = (/** @type {string} */ name) => el('li.row', {}, el('span.grow', {}, name),
    button(t('Restore', '恢复'), () => change('restore', { name, project: state.project }, t(`Restored ${name}`, `已恢复 ${name}`)), { id: `restore-${name}` }));
  return el('.stack', {},
    (skills.length > 0 || status.remote) && el('.row', {}, searchBox, status.remote && button(t('Sync with the team', '与团队同步'), () => change('sync', {}, t('Synced', '已同步')))),
    skills.length === 0 && emptyState(t('No skill is live yet', '还没有生效的技能'), t('Approve a proposal, or write one with `retro capture TEXT`.', '批准一项提案，或用 `retro capture TEXT` 写一条。')),
    skills.length > 0 && matches.length === 0 && emptyState(t('No skill matches', '没有匹配的技能'), t('Try fewer words.', '试试更少的关键词。')),
    matches.length > 0 && splitView(matches.slice(0, MAX_LISTED), skillTags, skillView, listFooter(matches.length)),
    restorable.length > 0 && card(t('Forgotten, rejected or retired', '已遗忘、已拒绝或已退役'), el('ul.rows', {}, restorable.slice(0, MAX_LISTED).map(restoreRow))));
}

/** @param {any} detail */
function skillView(detail) {
  const skill = state.data.skills.find((/** @type {any} */ s) => s.name === detail.name);
  if (!skill) return '';
  const { name } = skill;
  const hasProposal = detail.kind !== 'reviewed' && detail.kind !== 'unreviewed';
  return el('article.card', { id: 'detail' },
    el('div', {}, el('h2', {}, name), el('.row.muted', {}, skillTags(skill), '·', el('span', {}, t(`uses: ${skill.uses}`, `使用 ${skill.uses} 次`)))),
    skill.fault && el('p.notice.bad', {}, skill.fault),
    hasProposal && el('p.notice.warn', {}, t('A change to it is waiting: ', '有一项改动等待审阅：'), el('a', { href: '#review' }, t('review it', '前往审阅'))),
    el('.row', {},
      detail.kind === 'unreviewed' && button(t('Approve', '批准'), () => change('promote', { name, token: detail.token }, t(`Approved ${name}`, `已批准 ${name}`)), { key: 'a', tone: 'primary', id: 'approve' }),
      skill.reviewed && !skill.shared && button(t('Share', '共享'), () => change('share', { name }, t('It goes to the team with the next sync', '下次同步时发送给团队')), { key: 's', id: 'share' }),
      button(t('Forget', '遗忘'), () => change('forget', { name }, t(`Forgot ${name}. You can restore it below.`, `已遗忘 ${name}，可在下方恢复。`)), { key: 'f', tone: 'danger', id: 'forget' })),
    el('p', {}, inline(skill.description)),
    !hasProposal && renderedSkill(detail),
    skill.effect && effectView(skill.effect),
    el('h3', {}, t('History', '历史')),
    el('ul.rows', {}, detail.changes.map((/** @type {any} */ c) => {
      const label = [word(`did ${c.action}`), el('span.muted', {}, ` · ${c.author} · ${ago(c.time)} · ${c.commit.slice(0, 8)}`)];
      return el('li', {}, c.diff ? el('details', {}, el('summary', {}, label), diffView(c.diff)) : label);
    })));
}

/** @param {any} effect */
function effectView({ before, after, enough }) {
  const bar = (/** @type {string} */ label, /** @type {any} */ { hit, sessions }, /** @type {string} */ tone) => [
    el('span', {}, label), track(sessions && hit / sessions, tone),
    el('span.muted', {}, sessions ? `${Math.round((100 * hit) / sessions)}% (${hit}/${sessions})` : t('no sessions yet', '尚无会话')),
  ];
  return el('.stack', {},
    el('h3', {}, t('Sessions that hit its failure', '遇到该问题的会话')),
    el('.bars', {}, bar(t('Before', '生效前'), before, 'bad'), bar(t('After', '生效后'), after, 'good')),
    !enough && el('p.muted', {}, t('There are too few sessions to tell yet.', '会话太少，尚无法判断。')));
}
