// The checklists' audit, and the settings.

function conventionsView() {
  const { status: { conventions: c }, audit } = state.data;
  if (!c) {
    return emptyState(t('There are no checklists', '还没有检查清单'),
      t('With checklists, each session is told to read a short index and follow the one that fits its task. To use your own folder, run `retro conventions init DIR`.', '有了检查清单，每个会话都会先读一份简短索引，再执行适用的清单。要使用自己的目录，请运行 `retro conventions init DIR`。'),
      button(t('Start with the examples', '使用示例清单'), () => change('conventions', { lang: state.lang }, t('The checklists are live', '检查清单已生效')), { tone: 'primary', id: 'start' }));
  }
  const headings = [t('Session', '会话'), t('Result', '结果'), t('Host', '宿主'), t('Project', '项目'), t('Last event', '最近事件'), t('Rings', '提醒'), t('Reads', '读取'), t('Denials', '拦截')];
  const cells = (/** @type {any} */ row) => [
    el('code', { title: row.session }, row.session.replace(/^session-/, '').slice(0, 8)),
    [row.missed ? pill(t('worked without a read', '未读清单就动手'), 'bad') : pill(t('fine', '正常'), 'good'), ' ', row.stoodDown && pill(t('guard stood down', '守卫已放行'), 'warn')],
    row.host, brief(row.project), ago(row.last), row.rings, row.reads, row.denials,
  ];
  return el('.stack', {},
    card(t('Checklists', '检查清单'),
      el('p', {}, el('code', {}, c.dir)),
      el('.row', {},
        pill(t(`version ${c.version}`, `版本 ${c.version}`), 'accent'), pill(c.guard ? t('guard on', '守卫已开启') : t('guard off', '守卫未开启'), c.guard ? 'good' : 'muted'),
        pill(`${c.lapsed ? t('audit lapsed', '审计已过期') : t('last audit', '上次审计')} · ${ago(c.lastAudit)}`, c.lapsed ? 'warn' : 'muted'),
        el('span.grow'), button(t('Record an audit', '记录一次审计'), () => change('audit', {}, t('Recorded', '已记录'))))),
    card(t('Sessions in the last 7 days', '最近 7 天的会话'), audit.length === 0
      ? el('p.muted', {}, t('No session has heard the doorbell yet. Start one in a connected host.', '还没有会话收到提醒。请在已连接的宿主中开始一个会话。'))
      : el('.scroll', { tabIndex: 0 }, el('table', {},
        el('thead', {}, el('tr', {}, headings.map((heading) => el('th', {}, heading)))),
        el('tbody', {}, audit.map((/** @type {any} */ row) => el('tr', {}, cells(row).map((cell) => el('td', {}, cell)))))))));
}

/** @param {any} setting */
function settingInput({ key, value, min, max, choices }) {
  const props = (/** @type {(input: any) => unknown} */ read) => ({
    id: `setting-${key}`,
    onchange: (/** @type {any} */ event) => change('settings', { [key]: read(event.target) }, t('Applied', '已应用')),
  });
  if (typeof value === 'boolean') return el('input', { type: 'checkbox', checked: value, ...props((input) => input.checked) });
  if (typeof value === 'number') return el('input', { type: 'number', value, min: min ?? 0, max, ...props((input) => (input.value === '' ? '' : Number(input.value))) });
  if (choices) return el('select', props((input) => input.value), choices.map((/** @type {string} */ choice) => el('option', { selected: choice === value }, choice)));
  return el('input', { value: value.join(', '), placeholder: t('comma-separated', '用逗号分隔'), ...props((input) => input.value.split(',').map((/** @type {string} */ s) => s.trim()).filter(Boolean)) });
}

function settingsView() {
  const row = (/** @type {any} */ s) => el('li.row', {},
    el('label.grow', { htmlFor: `setting-${s.key}` },
      el('b', {}, s.key), ' ', pill(word(`layer ${s.layer}`), s.layer === 'default' ? 'muted' : 'accent'),
      el('.muted', {}, t(s.meaning, CHINESE[s.key] ?? s.meaning), s.max && ` (${s.min ?? 0}–${s.max})`)),
    s.layer === 'settings' && button(t('Reset', '重置'), () => change('reset', { keys: [s.key] }, t('Reset', '已重置')), { id: `reset-${s.key}` }),
    settingInput(s));
  return el('section.card', {},
    el('.row.between', {}, el('h2', {}, t('Settings apply at once', '设置立即生效')), button(t('Reset all', '全部重置'), () => change('reset', {}, t('Reset', '已重置')), { id: 'reset' })),
    el('ul.rows', {}, state.data.settings.filter((/** @type {any} */ s) => !s.deploymentOnly).map(row)));
}
