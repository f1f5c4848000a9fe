// The overview: what was captured, what keeps going wrong, and what agents are told.

function overviewView() {
  const { status, categories, topPitfalls, recentPitfalls, flows } = state.data;
  if (status.calls === 0 && status.skills === 0 && status.waiting === 0) {
    return el('.stack', {}, healthLine(),
      emptyState(t('Nothing has been captured yet', '还没有任何记录'), t('Run `retro import` to learn from your past sessions, and `retro install` to connect your agents.', '运行 `retro import` 从以往会话中学习，运行 `retro install` 连接你的代理。')));
  }
  const count = (/** @type {number} */ n, /** @type {string} */ label, href = '') => el(href ? 'a.card' : '.card', href ? { href } : {}, el('b', {}, number(n)), el('span.muted', {}, label));
  const bars = categories.slice(0, 9);
  return el('.stack', {},
    healthLine(),
    newsLine(),
    el('.counts', {},
      count(status.sessions, t('sessions', '会话')), count(status.calls, t('tool calls', '工具调用')), count(status.failures, t('failures', '失败')),
      count(status.withFix, t('pitfalls with a fix', '已有修复的问题')), count(status.skills, t('live skills', '生效的技能'), '#skills'), count(state.data.queue.length, t('to review', '待审阅'), '#review')),
    bars.length > 0 && el('.pair', {},
      card(t('Failures by category, in turns', '按类别统计的失败（轮）'), el('.bars', {}, bars.flatMap((/** @type {any} */ c) => [el('span', {}, word(c.name)), track(c.count / bars[0].count), el('span.muted', {}, number(c.count))]))),
      trendCard()),
    topPitfalls.length > 0 && el('.pair', {},
      card(t('Top pitfalls', '最常见的问题'), el('ul.rows', {}, topPitfalls.map(pitfallRow))),
      card(t('Recent pitfalls', '最近的问题'), el('ul.rows', {}, recentPitfalls.map(pitfallRow)))),
    el('.pair', {},
      card(t('Flows', '流程'), flows.length > 0 ? el('ul.rows', {}, flows.map(flowRow)) : el('p.muted', {}, t('Flows appear once turns use several tools.', '当一轮用到多个工具时，这里会出现流程。'))),
      digestCard()));
}

function healthLine() {
  const { enabled, hosts, faults, lastFault, conventions, remote, lastSync } = state.data.status;
  /** @type {Record<string, string>} */
  const titles = { dsh: 'DSH', claude: 'Claude Code', codex: 'Codex' };
  return el('.row', { 'aria-label': t('Health', '健康状况'), role: 'group' },
    !enabled && pill(t('retro is off', 'retro 已关闭'), 'bad'),
    hosts.map((/** @type {any} */ host) => {
      const quiet = host.connected ? t('no event yet', '尚无事件') : t('not connected', '未连接');
      return pill(`${titles[host.name]} · ${host.lastEvent ? ago(host.lastEvent) : quiet}`, host.lastEvent ? 'good' : host.connected ? 'warn' : 'muted');
    }),
    remote && pill(`${t('Synced', '同步')} · ${ago(lastSync)}`, lastSync ? 'good' : 'warn'),
    conventions?.lapsed && pill(t('The audit has lapsed', '审计已过期'), 'warn'),
    faults > 0 && el('span.pill.warn', { title: lastFault }, t(`Faults in 7 days · ${faults}`, `7 天内故障 · ${faults}`)));
}

function newsLine() {
  const since = (/** @type {any[]} */ list, /** @type {string} */ field) => list.filter((item) => Date.parse(item[field]) > state.lastVisit).length;
  const skills = since(state.data.skills, 'promoted');
  const proposals = since(state.data.queue.filter((/** @type {any} */ p) => p.kind !== 'unreviewed'), 'opened');
  const pitfalls = since(state.data.recentPitfalls, 'last');
  const parts = [skills && t(`${skills} went live`, `新生效技能 ${skills} 个`), proposals && t(`${proposals} proposed`, `新提案 ${proposals} 项`), pitfalls && t(`${pitfalls} of the pitfalls came up`, `遇到问题 ${pitfalls} 个`)].filter(Boolean);
  return state.lastVisit > 0 && parts.length > 0 && el('p.notice.accent', {}, t(`Since your last visit (${ago(state.lastVisit)}): `, `自上次访问（${ago(state.lastVisit)}）以来：`), parts.join(' · '));
}

function trendCard() {
  const DAY_MS = 86_400_000;
  const MAX_BARS = 60;
  const { trend } = state.data;
  const last = Date.parse(trend.at(-1).name);
  const span = Math.max(14, (last - Date.parse(trend[0].name)) / DAY_MS + 1);
  const days = Math.ceil(span / MAX_BARS);
  const counts = Array.from({ length: Math.ceil(span / days) }, () => 0);
  for (const day of trend) counts[counts.length - 1 - Math.floor((last - Date.parse(day.name)) / DAY_MS / days)] += day.count;
  const dateOf = (/** @type {number} */ bar) => new Date(last - (counts.length - 1 - bar) * days * DAY_MS).toISOString().slice(0, 10);
  const peak = Math.max(...counts);
  const summary = days === 1 ? t(`at most ${peak} a day`, `单日最多 ${peak} 次`) : t(`at most ${peak} in ${days} days`, `每 ${days} 天最多 ${peak} 次`);
  return card(t('Failures over time', '失败趋势'),
    el('.trend', { role: 'img', 'aria-label': summary }, counts.map((count, bar) => el('i', { title: `${dateOf(bar)}: ${count}`, style: { height: `${(100 * count) / peak}%` } }))),
    el('.row.between.muted', {}, el('span', {}, dateOf(0)), el('span', {}, summary), el('span', {}, dateOf(counts.length - 1))));
}

/** @param {any} p */
function pitfallRow(p) {
  return el('li', {},
    el('div', {}, el('code', {}, p.head), t(' fails: ', ' 失败：'), inline(p.what)),
    p.fix && el('.good', {}, '→ ', el('code', {}, p.fix), ' ', p.state === 'held' && pill(t('needs review', '需审阅'), 'warn')),
    el('.muted', {}, [t(`${p.sessions} ${p.sessions === 1 ? 'session' : 'sessions'}`, `${p.sessions} 个会话`), brief(p.project), ago(p.last)].join(' · ')));
}

/**
 * @param {any} flow
 * @param {number} index
 */
function flowRow(flow, index) {
  const draft = async () => {
    const drafted = await change('draft', { skeleton: flow.skeleton, project: flow.project }, t('Here is its skill', '已生成技能'));
    if (!drafted) return;
    state.selected = drafted.name;
    location.hash = state.data.queue.some((/** @type {any} */ p) => p.name === drafted.name) ? 'review' : 'skills';
  };
  return el('li.row', {},
    el('.grow', {},
      el('div', {}, flow.commands.flatMap((/** @type {string} */ command, /** @type {number} */ i) => [i > 0 && ' → ', el('code', {}, command)])),
      el('.muted', {}, [flow.skeleton.replaceAll('>', ', '), t(`${flow.count} ${flow.count === 1 ? 'turn' : 'turns'}`, `${flow.count} 轮`), brief(flow.project)].join(' · '))),
    button(t('Make a skill', '生成技能'), draft, { id: `flow-${index}` }));
}

function digestCard() {
  const { project, text, length, budget } = state.data.digest;
  return card(t('What agents are told', '注入给代理的内容'),
    el('.row.between.muted', {}, el('span', {}, brief(project)), el('span', {}, t(`${number(length)} of ${number(budget)} characters`, `${number(length)} / ${number(budget)} 字符`))),
    track(budget && length / budget),
    text ? el('pre', { id: 'digest' }, text) : el('p.muted', {}, t('Nothing yet. A pitfall is told once it has recurred.', '暂无内容。问题重复出现后才会注入。')));
}
