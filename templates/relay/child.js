// Keeps one "retro serve" process for a host's plugin, and puts a deadline on everything asked of it.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const EVENT_MS = 1000;
const TOOL_MS = 30_000;
const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 30_000;
const STEADY_MS = 10_000;
const MAX_FAULTS = 20;
const MAX_BACKLOG = 16 << 20;

/**
 * @typedef {{digest?: string, catalog?: string, messages?: string[], guarded?: boolean, deny?: string, checksFinish?: boolean, sendBack?: string}} Reply
 * @typedef {{name: string, description: string, parameters: any}} Tool
 * @typedef {{dir: string, rank: number, skills: {name: string, description: string, manual?: boolean}[]}} Listing
 */

/**
 * The program that "retro install" named, else the one packaged with the plugin.
 * @returns {[string, string[]]}
 */
function command() {
  try {
    const { program, root } = JSON.parse(readFileSync(new URL('./launch.json', import.meta.url), 'utf8'));
    return [program, ['serve', '--root', root]];
  } catch {
    return [fileURLToPath(new URL(process.platform === 'win32' ? './bin/retro.exe' : './bin/retro', import.meta.url)), ['serve']];
  }
}

export class Child {
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #process;
  /** @type {Map<number, (reply: {result?: any, error?: string}) => void>} */
  #waiting = new Map();
  /** @type {string[]} What went wrong while there was nobody to log it. */
  #faults = [];
  #nextId = 1;
  #retryMs = FIRST_RETRY_MS;
  #notBefore = 0;
  #stopped = false;
  #identity;
  #listener;

  /**
   * @param {{host: string, config?: unknown}} identity whose plugin it is, and the plugin's config
   * @param {{ready(init: {tools: Tool[]}): void, catalog?(version: string): void}} listener
   */
  constructor(identity, listener) {
    this.#identity = identity;
    this.#listener = listener;
  }

  /**
   * Starts the process unless it is running or it is too soon to try again.
   * @returns {Promise<void>} settles once it has answered or failed
   */
  start() {
    if (this.#process || this.#stopped || Date.now() < this.#notBefore) return Promise.resolve();
    const started = Date.now();
    let child;
    try {
      child = spawn(...command(), { stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
    } catch (error) {
      this.#lose(undefined, String(error), started);
      return Promise.resolve();
    }
    this.#process = child;
    child.on('error', (error) => this.#lose(child, error.message, started));
    child.on('exit', (code, signal) => this.#lose(child, `it ended (${signal ?? code})`, started));
    child.stdin?.on('error', () => {});
    if (child.stdout) createInterface({ input: child.stdout }).on('line', (line) => this.#receive(line)).on('error', () => {});
    return this.ask({ op: 'init', ...this.#identity, faults: this.#faults.splice(0) }, 3000, true)
      .then((init) => this.#listener.ready(init))
      .catch(() => {});
  }

  /** @param {string} line */
  #receive(line) {
    try {
      const reply = JSON.parse(line);
      if (reply.catalog) this.#listener.catalog?.(reply.catalog);
      else this.#waiting.get(reply.id)?.(reply);
    } catch (error) {
      this.fault(`an unreadable reply: ${error}`);
    }
  }

  /**
   * @param {import('node:child_process').ChildProcess | undefined} child
   * @param {string} reason
   * @param {number} started
   */
  #lose(child, reason, started) {
    if (child !== this.#process) return;
    this.#process = undefined;
    if (Date.now() - started > STEADY_MS) this.#retryMs = FIRST_RETRY_MS;
    this.#notBefore = Date.now() + this.#retryMs;
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
    this.fault(`lost the retro process: ${reason}`);
    for (const settle of [...this.#waiting.values()]) settle({ error: `retro is not running: ${reason}` });
  }

  /** @param {string} message */
  fault(message) {
    if (this.#process) this.tell({ op: 'fault', message });
    else if (this.#faults.length < MAX_FAULTS) this.#faults.push(message);
  }

  /**
   * Sends a request that needs no answer.
   * @param {object} request
   * @returns {boolean} whether there was a process to send it to
   */
  tell(request) {
    void this.start();
    const input = this.#process?.stdin;
    if (!input || input.writableLength > MAX_BACKLOG) return false;
    input.write(`${JSON.stringify(request)}\n`);
    return true;
  }

  /**
   * @param {object} request
   * @param {number} deadlineMs
   * @param {boolean} vital whether silence means that the process is hung and must be replaced
   * @returns {Promise<any>}
   */
  ask(request, deadlineMs, vital) {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      if (!this.tell({ id, ...request })) throw new Error('retro is not running; check it with "retro doctor"');
      const child = this.#process;
      // After a stall of the host's own, the answer may be waiting unread: let the event loop read it first.
      const timer = setTimeout(() => setImmediate(() => {
        if (!this.#waiting.has(id)) return;
        this.#waiting.get(id)?.({ error: `retro did not answer within ${deadlineMs} ms` });
        if (!vital) return;
        child?.kill('SIGKILL');
        this.#retryMs = Math.max(this.#retryMs, 5 * deadlineMs);
        this.#lose(child, 'it hung', Date.now());
      }), deadlineMs);
      this.#waiting.set(id, ({ result, error }) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (error === undefined) resolve(result);
        else reject(new Error(error));
      });
    });
  }

  /**
   * Asks about one event of a session. Whatever goes wrong, the answer is an empty reply.
   * @param {() => object} request
   * @returns {Promise<Reply>}
   */
  async relay(request) {
    try {
      return await this.ask(request(), EVENT_MS, true);
    } catch {
      return {};
    }
  }

  /**
   * @param {string} name one of the model's tools
   * @param {unknown} args
   * @param {string | undefined} cwd
   * @returns {Promise<string>}
   */
  callTool(name, args, cwd) {
    return this.ask({ op: 'tool', name, arguments: args, cwd }, TOOL_MS, false);
  }

  /**
   * @param {string | undefined} cwd
   * @returns {Promise<Listing>} the skills that apply there
   */
  listSkills(cwd) {
    return this.ask({ op: 'skills', cwd }, 2 * EVENT_MS, false);
  }

  /**
   * @param {string} name
   * @returns {Promise<string>} its text
   */
  readSkill(name) {
    return this.ask({ op: 'skill', name }, 2 * EVENT_MS, false);
  }

  /** Lets the process finish learning, within the time that a host allows. */
  async stop() {
    this.#stopped = true;
    const child = this.#process;
    if (!child) return;
    await new Promise((resolve) => {
      const timer = setTimeout(() => resolve(child.kill('SIGKILL')), 4000);
      child.once('exit', () => resolve(clearTimeout(timer)));
      child.stdin?.end();
    });
    child.stdout?.destroy();
  }
}
