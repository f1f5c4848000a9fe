// Wording for the terms that the server sends.

/** @type {Record<string, string>} */
const ENGLISH = {
  skill: 'new skill', unreviewed: 'live, unreviewed', incoming: 'from the team',
  'from machine': 'learned by retro', 'from person': 'written by a person', 'from agent': 'written by an agent', 'from team': 'from the remote',
  'layer default': 'default', 'layer deployment': 'DSH plugin config', 'layer settings': 'settings.json',
  'did promote': 'Merged', 'did approve': 'Approved', 'did edit': 'Edited by hand', 'did forget': 'Forgotten', 'did retire': 'Retired', 'did restore': 'Restored',
  'did reject': 'Edit rejected', 'did scope': 'Rescoped', 'did share': 'Shared', 'did sync': 'Synced', 'did commit': 'Changed with git',
};

/** @type {Record<string, string>} */
const CHINESE = {
  skill: '新技能', edit: '修改', retirement: '退役', incoming: '来自团队', conflict: '冲突', unreviewed: '已生效，未审阅',
  'from machine': '由 retro 学到', 'from person': '由人编写', 'from agent': '由代理编写', 'from team': '来自远端',
  'layer default': '默认', 'layer deployment': 'DSH 插件配置', 'layer settings': 'settings.json',
  'did promote': '已合并', 'did approve': '已批准', 'did edit': '手动编辑', 'did forget': '已遗忘', 'did retire': '已退役', 'did restore': '已恢复',
  'did reject': '修改被拒绝', 'did scope': '调整范围', 'did share': '已共享', 'did sync': '已同步', 'did commit': '通过 git 修改',

  'valid skill': '格式有效', secrets: '密钥', 'risky commands': '危险命令', 'executables and permissions': '可执行文件与权限', substance: '实质内容', duplicates: '重复', 'up to date': '基于最新版本',

  sandbox: '沙箱', permission: '权限', 'not-found': '不存在', 'missing-command': '缺少命令', 'missing-dependency': '缺少依赖', usage: '用法', 'edit-conflict': '编辑冲突',
  network: '网络', auth: '认证', timeout: '超时', resource: '资源', encoding: '编码', build: '构建', test: '测试', vcs: '版本控制', interrupted: '中断', other: '其他',

  'the step does more than install what the project declares': '该步骤不只是安装项目已声明的依赖',
  'the error is not about usage, quoting, a missing command or the environment': '该错误不属于用法、引号、缺少命令或环境问题',
  'the error is not about its flags': '该错误与参数无关',
  'part of the command was redacted': '命令的一部分已脱敏',
  'it runs a program from outside the project': '它运行了项目之外的程序',
  'it sets a variable that is not known to be harmless': '它设置的变量不在无害名单中',
  'it also sets a variable': '它还设置了变量',
  'the folder changed too': '目录也发生了变化',
  'it pushes, publishes or deletes': '它会推送、发布或删除',
  'it adds a wrapper that is not a known project runner': '它添加的包装命令不是已知的项目运行器',
  'the two programs are not known to be equivalent': '无法确定两个程序等价',
  'the two tasks may not do the same job': '两个任务的作用可能不同',
  'it may run only part of the check': '它可能只运行了部分检查',
  'it may download a package': '它可能会下载软件包',
  'the new flag makes the command do more': '新参数扩大了命令的作用',
  'it drops a flag that guards the command': '它去掉了起保护作用的参数',
  'the project has not met it in its last 50 sessions': '项目最近 50 个会话中没有再遇到',
  'new evidence for a skill that a person approved or edited': '人工批准或编辑过的技能有了新证据',
  'the command has worked without the fix in two later turns': '该命令此后已有两轮无需修复即可成功',
  'both sides changed it': '双方都做了修改',
  'the team removed it and you changed it': '团队删除了它，而你修改了它', 'you removed it and the team changed it': '你删除了它，而团队修改了它',
  'a skill of yours has the same name': '你有一个同名技能',

  enabled: '关闭后停止一切', autoCapture: '实时记录失败和流程', autoDraft: '自动创建提案', autoPromote: '通过全部检查的经验自动合并，标记为未审阅',
  autoSync: '在后台拉取团队技能，最多每小时一次', repeatThreshold: '问题出现多少轮后进入摘要', flowThreshold: '流程出现多少轮后生成提案', promptBudget: '摘要的字符数上限',
  summaryTopN: '复盘中每部分的行数', maxErrorChars: '每条错误保留的字符数', maxAutoSkills: '未审阅技能的数量上限，0 表示不限', guard: '读取清单索引之前禁止写入类工具',
  blockedTools: '守卫拦截的工具，替代默认的写入、编辑和补丁', ignoreProjects: '从不记录或导入的目录或远端地址模式', language: '生成文本和面板的语言',
};

/** A term with no entry is shown as the server sent it. */
function word(/** @type {string} */ term) {
  const words = state.lang === 'zh' ? CHINESE : ENGLISH;
  return Object.hasOwn(words, term) ? words[term] : term;
}
