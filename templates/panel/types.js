// The shapes that the server sends and takes, as far as the panel uses them.

/** @typedef {string} Time in RFC 3339 */
/** @typedef {{name: string, count: number}} Count */
/** @typedef {{name: string, connected: boolean, lastEvent: Time | null}} Host */
/** @typedef {{dir: string, source: string, version: number, guard: boolean, lastAudit: Time | null, lapsed: boolean}} Conventions */

/**
 * @typedef {object} Status
 * @property {string} root
 * @property {boolean} enabled
 * @property {number} sessions
 * @property {number} calls
 * @property {number} failures
 * @property {number} withFix
 * @property {number} skills
 * @property {number} waiting
 * @property {Host[]} hosts
 * @property {number} faults in the last seven days
 * @property {string} [lastFault]
 * @property {{name: string, why: string}[]} [invalid] the skills that no host can use
 * @property {Conventions | null} conventions
 * @property {Remote[]} [remotes]
 */

/**
 * @typedef {object} Pitfall
 * @property {string} project
 * @property {string} head the part of the command that fails, or the tool's name
 * @property {string} what
 * @property {string} fix
 * @property {number} count turns
 * @property {number} sessions
 * @property {string} [state]
 * @property {Time} last
 */

/** @typedef {{command?: string, error?: string[], ranFirst?: string, thenWorked?: string}} Sample */
/** @typedef {Pitfall & {samples: Sample[]}} Evidence */
/** @typedef {{skeleton: string, count: number, commands: string[], project: string, skill?: string}} Flow */
/** @typedef {{project: string, text: string, length: number, budget: number}} Digest */
/** @typedef {{name: string, passed: boolean, blocking: boolean, detail?: string}} Check */
/** @typedef {{hit: number, sessions: number}} Share */
/** @typedef {{before: Share, after: Share, enough: boolean}} Effect */

/**
 * @typedef {object} Proposal
 * @property {string} name
 * @property {string} kind
 * @property {string} origin
 * @property {string} [source] the remote that it came from
 * @property {string} [scope]
 * @property {string[]} [clones] the projects that an alias would join to its scope
 * @property {string} [why]
 * @property {boolean} [removes] approving it takes the skill away
 * @property {Time} opened
 * @property {string} token names the content that was shown, so that nothing else can be approved
 */

/** @typedef {{text?: string, tag?: string, start?: number, parts?: Piece[]}} Piece of laid-out Markdown */
/** @typedef {{text: string, binary?: boolean, editable?: boolean, header?: string, pieces?: Piece[]}} FileText */
/** @typedef {{path: string, size: number, executable?: boolean, undiffed?: boolean, document?: FileText}} ListedFile */
/** @typedef {{id: string, file: string, line: number, detail: string}} Doubt something that may be a secret */
/** @typedef {{name: string, doubts: Doubt[]}} Doubted */

/**
 * @typedef {object} ReviewContent
 * @property {string} version names its files
 * @property {ListedFile[]} listing
 * @property {{path: string}[]} [local] the files in its folder that are not in git
 * @property {boolean} [isNew] there is no version to compare it with
 * @property {boolean} [needsSide] it is a conflict that cannot be approved as it stands
 * @property {Skill} [live]
 * @property {boolean} [waits] a change to this live skill waits
 * @property {Doubt[]} [doubts] that keep it from being shared
 * @property {string} diff
 * @property {Record<string, string>} files those that an editor should open
 * @property {Check[]} checks
 * @property {Evidence[]} evidence
 * @property {Grounds} [grounds]
 * @property {number} [turns] that ran a routine
 * @property {number} catalogCost
 * @property {string[]} when its triggers
 * @property {'tell' | 'pause' | 'block'} then
 * @property {{file: string, when: string[], then: 'tell' | 'pause' | 'block'}[]} [checklists] those with triggers
 * @property {Backtest} [backtest]
 */

/**
 * What a live skill's triggers did.
 * @typedef {{fired: number, denied?: number, changed?: number, repeated?: number, sentBack?: number, checked?: number, cut?: number, idle?: boolean}} Activity
 */

/**
 * @typedef {object} BacktestSample
 * @property {Time} time
 * @property {string} host
 * @property {string} trigger
 * @property {string} text
 * @property {string} [error]
 * @property {'failed' | 'worked' | 'unknown' | 'not run' | 'prompt' | 'sent back' | 'start'} outcome
 */

/**
 * @typedef {object} Backtest
 * @property {number} sessions
 * @property {number} firedSessions
 * @property {number} fired
 * @property {number} failed
 * @property {number} unknown
 * @property {number} notRun
 * @property {number} calls
 * @property {number} firedCalls
 * @property {number} blockedWorking
 * @property {boolean} hasPrompts
 * @property {('never-fires' | 'fires-too-often' | 'blocks-work')[]} warnings
 * @property {BacktestSample[]} samples
 */

/** @typedef {Proposal & ReviewContent & Activity} Reading */
/** @typedef {{commit: string, time: Time, author: string, action: string, story: string, diff: string}} Change */
/** @typedef {Reading & {changes: Change[]}} Detail */

/**
 * @typedef {object} Skill
 * @property {string} name
 * @property {string} description
 * @property {string} scope
 * @property {boolean} reviewed
 * @property {boolean} shared
 * @property {string} source
 * @property {Time} promoted
 * @property {number} uses
 * @property {Effect} [effect]
 * @property {boolean} [idle]
 * @property {string} [fault]
 * @property {string} [withheld]
 */

/**
 * @typedef {object} AuditRow
 * @property {string} session
 * @property {string} host
 * @property {string} project
 * @property {number} rings
 * @property {number} reads
 * @property {number} denials
 * @property {boolean} missed
 * @property {boolean} stoodDown
 * @property {Time} last
 */

/** @typedef {boolean | number | string | string[]} SettingValue */

/**
 * @typedef {object} Setting
 * @property {string} key
 * @property {string} meaning in English
 * @property {SettingValue} value
 * @property {'default' | 'deployment' | 'settings'} layer
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [choices]
 * @property {boolean} [deploymentOnly]
 */

/** @typedef {{program: string, cited: string[]}} Grounds what a model's proposal rests on */
/** @typedef {{project: string, sessions: Count[], characters: number, leftOut: number, withheld: number, request: string}} DistillRequest */
/** @typedef {{with: string, choices: string[], adds?: string, agreed: boolean, requests: DistillRequest[], withheld: number, token: string}} DistillPlan */
/** @typedef {{name: string, result: 'proposed' | 'dropped', reason: string}} Distilled */

/** @typedef {'en' | 'zh'} Lang */

/**
 * @typedef {object} Snapshot
 * @property {Status} status
 * @property {Lang | 'auto'} language
 * @property {Count[]} projects
 * @property {Count[]} categories
 * @property {Count[]} trend failures by day
 * @property {Pitfall[]} topPitfalls
 * @property {Pitfall[]} recentPitfalls
 * @property {Flow[]} flows
 * @property {Digest} digest
 * @property {Proposal[]} queue
 * @property {Skill[]} skills
 * @property {string[]} restorable
 * @property {AuditRow[]} audit
 * @property {Setting[]} settings
 * @property {Doubted[]} [doubts] in hand edits
 * @property {LastSync[]} syncs
 * @property {string} head changes with any live skill
 */

/**
 * The routes that read.
 * @typedef {object} Queries
 * @property {{params: {project: string, lang: Lang}, answer: Snapshot}} snapshot
 * @property {{params: {name: string, shown?: string}, answer: Reading}} review
 * @property {{params: {name: string}, answer: Reading}} skill
 * @property {{params: {version: string, path: string}, answer: FileText}} file
 * @property {{params: {name: string, from: string, version: string}, answer: {diff: string}}} compare
 * @property {{params: {words: string, head: string}, answer: {name: string, line: string}[]}} search
 * @property {{params: {name: string, when: string, then: string}, answer: Backtest}} backtest
 * @property {{params: {name: string, lang: Lang}, answer: Change[]}} history
 * @property {{params: {project: string, with: string}, answer: DistillPlan}} distill-plan
 */

/** @typedef {{side?: 'ours' | 'theirs', share?: boolean, to?: string}} Approval */
/** @typedef {{name: string, url: string, followed?: boolean, ref?: string}} Remote */
/** @typedef {{name: string, result: string, detail?: string}} Outcome */
/** @typedef {{name: string, path: string, result: string, error?: string, mended: string[], notes?: string[], doubts?: Doubt[]}} Added */
/** @typedef {{name: string, direction: 'pull' | 'push' | 'review' | 'conflict' | 'refused' | 'left out', change?: string, reason?: string, leftOut?: string[]}} Move */
/** @typedef {{skills: string[], reason: string}} PassedOver */
/** @typedef {{remotes: {error?: string}[], changes: Move[], links: string[]}} SyncReport */
/** @typedef {{name: string, time?: Time, error?: string, changes: Move[], waiting: Move[], links: string[], passedOver?: PassedOver[]}} LastSync */

/**
 * The routes that change something.
 * @typedef {object} Changes
 * @property {{body: {name: string, token: string} & Approval, answer: Outcome}} promote
 * @property {{body: {selection: {name: string, token: string}[]}, answer: Outcome[]}} approve
 * @property {{body: {handle: string}, answer: Outcome[]}} undo
 * @property {{body: {name: string, ids: string[]}, answer: unknown}} accept
 * @property {{body: {name: string, token: string, reason: string}, answer: unknown}} reject
 * @property {{body: {name: string, token: string, files: Record<string, string>}, answer: Proposal}} edit
 * @property {{body: {name: string, from: string, version: string, files: Record<string, string>}, answer: {files: Record<string, string>, conflicts?: string[]}}} merge
 * @property {{body: {name: string, token: string, when: string[], then: string}, answer: Proposal}} triggers
 * @property {{body: {skeleton: string, project: string}, answer: Outcome}} draft
 * @property {{body: {name: string, reason: string}, answer: unknown}} forget
 * @property {{body: {name: string, scope: string}, answer: {scope: string}}} scope
 * @property {{body: {name: string, commit: string}, answer: Outcome}} rollback
 * @property {{body: {name: string, to: string}, answer: unknown}} share
 * @property {{body: {name: string}, answer: unknown}} unshare
 * @property {{body: {name: string, project: string}, answer: unknown}} restore
 * @property {{body: {name: string, propose: boolean}, answer: SyncReport}} sync
 * @property {{body: {name: string, url: string}, answer: Remote}} join
 * @property {{body: {name: string}, answer: Remote}} leave
 * @property {{body: {url: string, ref: string, skills: string[]}, answer: Added[]}} add
 * @property {{body: {project: string, with: string, token: string}, answer: Distilled[]}} distill
 * @property {{body: {project: string, with: string}, answer: unknown}} decline
 * @property {{body: Record<string, never>, answer: unknown}} audit
 * @property {{body: {lang: Lang}, answer: unknown}} conventions
 * @property {{body: Record<string, SettingValue>, answer: unknown}} settings
 * @property {{body: {keys?: string[]}, answer: unknown}} reset
 */

export {};
