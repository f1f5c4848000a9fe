// The queue, and one proposal laid out like a pull request.

/**
 * A list beside the selected item's detail.
 * @param {any[]} items
 * @param {(item: any) => Content[]} tags
 * @param {(detail: any) => Content} detailView
 * @param {Content} footer
 */
function splitView(items, tags, detailView, footer) {
  const row = (/** @type {any} */ item) => el('button', { id: `item-${item.name}`, onclick: () => select(item.name), 'aria-current': item.name === state.selected && 'true' },
    el('b', {}, item.name), el('span.row', {}, tags(item)));
  return el('.split', {},
    el('.card.list', {}, items.map(row), footer),
    state.detailError ? el('p.notice.bad', { role: 'alert' }, state.detailError) : state.detail && detailView(state.detail));
}

const MAX_LISTED = 200;

/** @param {number} total */
const listFooter = (total) => el('p.muted', { style: { padding: '8px 10px' } },
  total > MAX_LISTED && t(`${MAX_LISTED} of ${number(total)} shown. `, `显示 ${MAX_LISTED} / ${number(total)} 项。`), t('Move with', '上下移动'), el('kbd', {}, 'j'), el('kbd', {}, 'k'));

const kindPill = (/** @type {string} */ kind) => pill(word(kind), { conflict: 'bad', unreviewed: 'warn', retirement: 'muted' }[kind] ?? 'accent');

function reviewView() {
  const { queue } = state.data;
  if (queue.length === 0) {
    return emptyState(t('Nothing waits for review', '没有待审阅的内容'), t('Proposals appear here as your agents work. To propose skills that you already have, run `retro add PATH`.', '代理工作时，提案会出现在这里。要提交已有的技能，请运行 `retro add PATH`。'));
  }
  return splitView(queue.slice(0, MAX_LISTED), (p) => [kindPill(p.kind), p.scope && el('span.muted', {}, brief(p.scope))], proposalView, listFooter(queue.length));
}

/** @param {any} p */
function proposalView(p) {
  const section = (/** @type {string} */ title, /** @type {(Content | Content[])[]} */ ...children) => el('.stack', {}, el('h3', {}, title), ...children);
  const changesSomething = p.kind !== 'skill' && !(p.kind === 'unreviewed' && p.diff.startsWith('--- /dev/null') && !p.diff.includes('\n--- /dev/null'));
  const diff = el('details', { open: changesSomething || p.diff.includes('\n--- /dev/null') }, el('summary', {}, t('Diff', '差异')), diffView(p.diff));
  return el('article.card', { id: 'detail' },
    el('div', {}, el('h2', {}, p.name), el('.row.muted', {}, kindPill(p.kind), [word(`from ${p.origin}`), p.scope && brief(p.scope), ago(p.opened)].filter(Boolean).join(' · '))),
    p.why && el('p.notice.warn', {}, t('It waits because ', '等待审阅的原因：'), word(p.why)),
    actions(p),
    state.mode !== 'edit' && [
      el('p', {}, inline(p.description)),
      changesSomething && diff,
      p.kind !== 'conflict' && renderedSkill(p),
      !changesSomething && diff,
      (p.evidence.length > 0 || p.turns > 0) && section(t('Evidence', '证据'),
        p.turns > 0 && el('p', {}, t(`These steps ran in this order, and worked, in ${p.turns} turns.`, `这些步骤在 ${p.turns} 轮中按此顺序成功运行。`)),
        p.evidence.flatMap(evidenceView)),
      section(t('Checks', '检查'),
        el('.row', {}, p.checks.map((/** @type {any} */ check) => pill(`${check.passed ? '✓' : '✕'} ${word(check.name)}`, check.passed ? 'good' : 'bad'))),
        p.checks.filter((/** @type {any} */ check) => !check.passed).map((/** @type {any} */ check) => el('p.notice.bad', {}, check.detail)),
        el('p.muted', {}, t(`Catalog cost: ${p.catalogCost} characters in each session where it applies.`, `目录开销：在每个适用的会话中占 ${p.catalogCost} 个字符。`))),
    ]);
}

/** The one place where markup is inserted. The server renders it without raw HTML, unsafe links or images. */
const renderedSkill = (/** @type {any} */ p) => p.html && el('.rendered', { innerHTML: p.html });

/** @param {any} pitfall */
function evidenceView(pitfall) {
  const shown = pitfall.samples.toSorted((/** @type {any} */ a, /** @type {any} */ b) => Number(!a.thenWorked) - Number(!b.thenWorked)).slice(0, 2);
  return [
    el('p', {}, t(`Failed in ${pitfall.count} turns of ${pitfall.sessions} sessions, in ${brief(pitfall.project)}.`, `在 ${brief(pitfall.project)} 的 ${pitfall.sessions} 个会话、${pitfall.count} 轮中失败。`)),
    ...shown.map((/** @type {any} */ sample) => el('pre.sample', { tabIndex: 0 },
      el('span.bad', {}, `$ ${sample.command}`), el('span', {}, (sample.error ?? []).join('\n')), [sample.ranFirst, sample.thenWorked].map((worked) => worked && el('span.good', {}, `$ ${worked}`)))),
  ];
}

/** @param {'' | 'edit' | 'reject'} mode */
function enter(mode) {
  state.mode = mode;
  render();
  /** @type {HTMLElement | null} */ (document.querySelector('#detail textarea, #reason'))?.focus();
}

/** @param {any} p */
function actions(p) {
  const { name, token } = p;
  const cancel = button(t('Cancel', '取消'), () => enter(''));
  if (state.mode === 'reject') {
    const reason = el('input.grow', { id: 'reason', placeholder: t('Why? (optional)', '原因（可选）'), 'aria-label': t('Reason', '原因') });
    const reject = () => change('reject', { name, token, reason: reason.value }, t(`Rejected ${name}`, `已拒绝 ${name}`));
    reason.onkeydown = (/** @type {KeyboardEvent} */ event) => event.key !== 'Enter' || event.isComposing || void reject();
    return el('.row', {}, reason, button(t('Reject', '拒绝'), reject, { tone: 'danger', id: 'confirm' }), cancel);
  }
  if (state.mode === 'edit') {
    const editors = Object.entries(p.files).map(([file, value]) => ({ file, area: el('textarea', { value, spellcheck: false, 'aria-label': file }) }));
    const save = () => change('edit', { name, token, files: Object.fromEntries(editors.map(({ file, area }) => [file, area.value])) }, t('Saved. It goes live when you approve it.', '已保存，批准后生效。'));
    return el('.stack', { onkeydown: (/** @type {KeyboardEvent} */ event) => !(event.key === 'Enter' && (event.ctrlKey || event.metaKey)) || void save() },
      editors.flatMap(({ file, area }) => [el('h3', {}, file), area]),
      el('.row', {}, button(t('Save', '保存'), save, { tone: 'primary', id: 'save' }), cancel, el('span.muted', {}, 'Ctrl+Enter')));
  }
  const approve = (/** @type {object} */ how) => () => change('promote', { name, token, ...how }, t(`Approved ${name}`, `已批准 ${name}`));
  const disabled = p.checks.some((/** @type {any} */ check) => check.blocking && !check.passed);
  const isConflict = p.kind === 'conflict';
  return el('.row', {},
    isConflict && button(t('Keep ours', '保留本地'), approve({ side: 'ours' }), { key: 'o', id: 'ours' }),
    isConflict && button(t('Take theirs', '采用团队'), approve({ side: 'theirs' }), { key: 't', id: 'theirs' }),
    button(t('Approve', '批准'), approve({}), { key: 'a', tone: 'primary', id: 'approve', disabled }),
    state.data.status.remote && p.origin !== 'team' && p.kind !== 'retirement' && button(t('Approve and share', '批准并共享'), approve({ share: true }), { key: 's', disabled }),
    !isConflict && button(t('Reject', '拒绝'), () => enter('reject'), { key: 'r', tone: 'danger', id: 'reject' }),
    button(t('Edit', '编辑'), () => enter('edit'), { key: 'e', id: 'edit' }));
}
