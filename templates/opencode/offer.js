// What retro offers the model in OpenCode: its tools, its skills and the checklists. None of it is written into the user's config.
import { join } from 'node:path';

const LEARN_SKILL = 'retro-learn';

/**
 * Adds rules for one permission, unless the user has denied all of it.
 * @param {any} config
 * @param {string} permission
 * @param {string[]} patterns
 * @param {'allow' | 'deny'} action
 */
function addRules(config, permission, patterns, action) {
  const spelt = (/** @type {any} */ rules) => (typeof rules === 'string' ? { '*': rules } : { ...rules });
  const all = spelt(config.permission);
  const own = spelt(all[permission]);
  if (!patterns.length || (own['*'] ?? all['*']) === 'deny') return;
  config.permission = { ...all, [permission]: { ...Object.fromEntries([...Object.entries(own), ...patterns.map((pattern) => [pattern, action])]), ...own } };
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
    this.#tools = tools;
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
    addRules(config, 'external_directory', this.#readable.map((folder) => join(folder, '*')), 'allow');
    addRules(config, 'skill', [LEARN_SKILL], 'deny');
    const { dir, skills } = await this.#child.listSkills(this.#directory);
    this.#skills = skills.map(({ name }) => name);
    addRules(config, 'skill', skills.filter(({ manual }) => manual).map(({ name }) => name), 'deny');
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
