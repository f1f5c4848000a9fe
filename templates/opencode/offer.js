// What retro offers the model in OpenCode: its tools, its skills and the checklists. None of it is written into the user's config.
import { join } from 'node:path';

const LEARN_SKILL = 'retro-learn';

/** Before 1.15, OpenCode ends every turn if a tool's arguments are no Zod schemas. Only its own arguments tell its version. */
const takesPlainSchemas = !process.execArgv.some((arg) => /^--user-agent=opencode\/1\.(\d|1[0-4])\./.test(arg));

/**
 * @param {any} rules an action, or actions by pattern
 * @returns {Record<string, any>}
 */
const spelt = (rules) => (typeof rules === 'string' ? { '*': rules } : { ...rules });

/**
 * Lists the rules of a permission setting that concern skills, in order. A permission's name is a pattern too.
 * @param {any} permission
 * @returns {[pattern: string, action: string][]}
 */
function skillRules(permission) {
  const coversSkills = (/** @type {string} */ name) => new RegExp(`^${name.replace(/[^\w*?]/g, '\\$&').replaceAll('*', '.*').replaceAll('?', '.')}$`).test('skill');
  return Object.entries(spelt(permission)).flatMap(([name, rules]) => (coversSkills(name) ? Object.entries(spelt(rules)) : []));
}

/**
 * Denies skills after all of the user's rules, since the last that matches wins. Only a rule with a skill's own name overrides that.
 * @param {{permission?: any}} owner the config, or an agent in it
 * @param {string[]} names
 * @returns {string[]} those of them that no rule names
 */
function hide(owner, names) {
  const rules = skillRules(owner.permission);
  const unnamed = names.filter((name) => !rules.some(([pattern]) => pattern === name));
  const [lastPattern, lastAction] = rules.at(-1) ?? [];
  if (lastPattern === '*' && lastAction === 'deny') return unnamed; // a further rule would bring the tool back
  const all = spelt(owner.permission);
  let key = 'skill';
  while (key in all) key += '*'; // moving the user's key to the end would change what it means
  owner.permission = { ...all, [key]: Object.fromEntries(unnamed.map((name) => [name, 'deny'])) };
  return unnamed;
}

/**
 * An agent's own rules come after the config's.
 * @param {any} config
 * @param {string[]} names
 */
function hideEverywhere(config, names) {
  if (!names.length) return;
  const hidden = hide(config, names);
  for (const agent of Object.values(config.agent ?? {})) {
    if (skillRules(agent?.permission).length) hide(agent, hidden);
  }
}

/**
 * Allows some patterns of one permission, unless the user has denied all of it.
 * @param {any} config
 * @param {string} permission
 * @param {string[]} patterns
 */
function allow(config, permission, patterns) {
  const all = spelt(config.permission);
  const own = spelt(all[permission]);
  if (!patterns.length || (own['*'] ?? all['*']) === 'deny') return;
  config.permission = { ...all, [permission]: { ...Object.fromEntries([...Object.entries(own), ...patterns.map((pattern) => [pattern, 'allow'])]), ...own } };
}

export class Offer {
  /** @type {import('./child.js').Tool[]} */
  #tools = [];
  /** @type {string[]} */
  #skills = [];
  #child;
  #directory;
  #readable;

  /**
   * @param {import('./child.js').Child} child
   * @param {string} directory where OpenCode works
   * @param {string[]} readable
   */
  constructor(child, directory, readable) {
    this.#child = child;
    this.#directory = directory;
    this.#readable = readable;
  }

  /** @param {import('./child.js').Tool[]} tools */
  take(tools) {
    this.#tools = takesPlainSchemas ? tools : [];
  }

  tools() {
    return Object.fromEntries(this.#tools.map(({ name, description, parameters }) => [name, {
      description,
      args: parameters.properties ?? {},
      execute: (/** @type {unknown} */ args) => this.#child.callTool(name, args, this.#directory),
    }]));
  }

  /**
   * Without this OpenCode would call every argument required.
   * @param {string} name
   * @param {{jsonSchema?: unknown}} definition
   */
  define(name, definition) {
    const tool = this.#tools.find((own) => own.name === name);
    if (tool) definition.jsonSchema = structuredClone(tool.parameters);
  }

  /**
   * OpenCode ignores disable-model-invocation. A skill that is denied stays a command.
   * @param {any} config
   */
  async configure(config) {
    allow(config, 'external_directory', this.#readable.map((folder) => join(folder, '*')));
    hideEverywhere(config, [LEARN_SKILL]);
    const { dir, skills } = await this.#child.listSkills(this.#directory);
    this.#skills = skills.map(({ name }) => name);
    hideEverywhere(config, skills.filter(({ manual }) => manual).map(({ name }) => name));
    config.skills = { ...config.skills, paths: [...config.skills?.paths ?? [], ...this.#skills.map((name) => join(dir, name))] };
  }

  /**
   * OpenCode reads its skills once, and one may have been forgotten or withheld since.
   * @param {string} name
   * @returns {Promise<string | undefined>} why it must not be loaded
   */
  async withdrawal(name) {
    if (!this.#skills.includes(name)) return undefined;
    const { skills } = await this.#child.listSkills(this.#directory);
    return skills.some((skill) => skill.name === name) ? undefined : `[retro] there is no skill "${name}"`;
  }
}
