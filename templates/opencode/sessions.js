// What the plugin knows of OpenCode's sessions, and the few things that it writes into them.
import { remember } from './bounds.js';

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {string} [parent] set for a subagent
 * @property {string} [start] the folder where it began
 * @property {string} [turn] the id of the message that opened the turn
 * @property {any} [prompt] the latest message that was typed
 * @property {string} [command] what was typed, if the next message is a command's template
 * @property {string} [digest]
 * @property {{id: string, mayBeLast: boolean}} [step] the model's present answer
 * @property {boolean} [busy]
 * @property {boolean} [compacted] since the last request
 * @property {string} [unanswered] the id of a message that sends the agent back, until a request holds it
 * @property {Promise<void>} [stopping] settles once retro has said whether the turn may end
 * @property {Promise<void>} [ending] settles once the turn has really ended
 */

/** "opencode run" exits when its session first falls idle. */
const exitsWhenIdle = process.argv.includes('run');

/**
 * OpenCode's server may close an idle connection just as a request goes out on it.
 * @template T
 * @param {() => Promise<T>} request
 */
const onceMoreIfReset = (request) => request().catch((error) => (error?.code === 'ECONNRESET' ? request() : Promise.reject(error)));

export class Sessions {
  /** @type {Map<string, Session>} */
  #byId = new Map();
  #client;

  /** @param {any} client OpenCode's own */
  constructor(client) {
    this.#client = client;
  }

  /** @param {string} id */
  known(id) {
    return this.#byId.get(id);
  }

  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  async get(id) {
    const info = this.known(id) ? undefined : (await onceMoreIfReset(() => this.#client.session.get({ path: { id }, throwOnError: true }))).data;
    const session = this.known(id) ?? { id, parent: info.parentID, start: info.directory };
    remember(this.#byId, id, session);
    return session;
  }

  /**
   * Adds a message with the agent and model that the user chose.
   * @param {Session} session
   * @param {object} body
   */
  async #prompt({ id, prompt: { agent, model, system, format } = {} }, body) {
    const chosen = { agent, system, format, model, variant: model?.variant };
    return (await onceMoreIfReset(() => this.#client.session.prompt({ path: { id }, body: { ...chosen, ...body }, throwOnError: true }))).data;
  }

  /**
   * A turn goes on if it finds a message waiting. OpenCode looks once it has asked git what the last step changed.
   * @param {Session} session
   * @param {string} text
   */
  async sendBack(session, text) {
    const { step } = session;
    const { info } = await this.#prompt(session, { noReply: true, parts: [{ type: 'text', text, synthetic: true }] });
    if (step === session.step) session.unanswered = info.id;
  }

  /**
   * Takes up a turn that ended before it found that message.
   * @param {Session} session
   * @returns {Promise<boolean>} whether it did; the turn has then ended again
   */
  async resume(session) {
    const messageID = session.unanswered;
    session.unanswered = undefined;
    if (!messageID || session.busy || (exitsWhenIdle && !session.parent)) return false;
    await this.#prompt(session, { messageID, parts: [] });
    return true;
  }

  /**
   * Adds or replaces a part of a stored message. The client that plugins get has no method for this route.
   * @param {any} part
   */
  async store(part) {
    const url = `/session/${part.sessionID}/message/${part.messageID}/part/${part.id}`;
    await onceMoreIfReset(() => this.#client._client.patch({ url, body: part, headers: { 'content-type': 'application/json' }, throwOnError: true }));
  }
}
