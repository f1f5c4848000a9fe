// Relays DSH's events to retro and its replies back. It decides nothing, imports
// nothing from DSH, and lets no fault of retro's reach a turn.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ends, endsOfEach, remember } from './bounds.js';
import { Child } from './child.js';
import { relayHttp } from './web.js';

export const name = 'retro-dsh';
export const inject = ['tools', 'systemPrompt', 'skills', 'commands'];

const COMMAND_MS = 600_000;

/**
 * A message without an id or a source would make the session unresumable.
 * @param {string} text
 */
const message = (text) => ({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'plugin:retro' } });

/** @param {any} exec */
const callOf = (exec) => ({ name: exec.name, callId: exec.callId, arguments: endsOfEach(exec.arguments) });

/** @param {any} result */
function resultOf({ isError, content, value }) {
  return {
    isError,
    content: content?.filter((/** @type {any} */ block) => block.type === 'text').map((/** @type {any} */ block) => ({ text: ends(block.text) })),
    value: { kind: value?.kind, exitCode: value?.exitCode, aborted: value?.aborted, timedOut: value?.timedOut, stopped: value?.stopped },
  };
}

/**
 * Such a call can get no hint, so the turn need not wait for retro. A pipe or a list may hide a failure.
 * @param {any} exec
 * @param {any} result
 */
function plainlyWorked({ name, arguments: args }, { isError, value }) {
  return !isError && name !== 'job_output' && (!args?.command || (value?.exitCode === 0 && !value.timedOut && !/[|;&\n]/.test(args.command)));
}

/**
 * @param {any} ctx
 * @param {unknown} config
 */
export async function apply(ctx, config) {
  /** @type {any[]} */
  let tools = [];
  let catalog = '';
  let invalidate = () => {};
  let othersLoaded = false;
  /** @type {Set<string>} */
  const registered = new Set();
  /** @type {Map<string, number>} */
  const turns = new Map();
  /** @type {Map<string, string>} */
  const digests = new Map();
  /** @type {Map<string, {guarded?: boolean, checksFinish?: boolean}>} At which moments each agent must wait for retro. */
  const waits = new Map();
  /** @type {Map<string, string[]>} What retro said before a call. DSH takes context only after one. */
  const saidBefore = new Map();
  /** @type {Map<string, boolean>} Calls that were relayed already, or that retro itself denied. */
  const settled = new Map();

  /** @param {string | undefined} version */
  const seeCatalog = (version) => {
    if (!version || version === catalog) return;
    catalog = version;
    invalidate();
  };
  const child = new Child({ host: 'dsh', config }, {
    ready(init) {
      tools = init.tools;
      invalidate();
      if (othersLoaded) register();
    },
    catalog: seeCatalog,
  });
  ctx.effect(() => () => child.stop());

  /**
   * From DSH 0.2 on, a session can leave the folder that it started in.
   * @param {any} session
   */
  function workdirOf(session) {
    try {
      return ctx.get('workingDirectory')?.get(session);
    } catch {
      return undefined;
    }
  }

  /** @param {any} session */
  const describe = (session, id = session?.id ?? session?.header?.id) => ({
    id, turn: turns.get(id), cwd: session?.header?.cwd, workdir: workdirOf(session), parent: session?.header?.parentSession, origin: session?.header?.origin,
  });

  /**
   * @param {string} op
   * @param {any} agent
   * @param {() => object} fields
   * @returns {Promise<import('./child.js').Reply>}
   */
  const relay = async (op, agent, fields = () => ({})) => (agent ? child.relay(() => ({ op, session: describe(agent.session, agent.id), ...fields() })) : {});

  /**
   * @param {string} what
   * @param {() => void} add
   */
  function once(what, add) {
    if (registered.has(what)) return;
    registered.add(what);
    try {
      add();
    } catch (error) {
      child.fault(`cannot register ${what}; if dsh-retro or dsh-ops-conventions is installed, remove it: ${error}`);
    }
  }

  // Names are claimed only after every other plugin has loaded: one that wants
  // the same name would throw, and DSH would not start.
  function register() {
    othersLoaded = true;
    once('/retro', () => ctx.commands.register({
      name: 'retro',
      description: 'Lessons from earlier sessions: show, review list, forget and more',
      input: { hint: 'show | review list | review approve NAME | skills | distill | forget NAME | help' },
      handler: (/** @type {any} */ { agent, rawInput }) => child.ask({ op: 'command', line: rawInput, cwd: agent?.session?.header?.cwd }, COMMAND_MS, false)
        .catch((error) => ({ kind: 'error', text: error.message })),
    }));
    for (const tool of tools) {
      once(tool.name, () => ctx.tools.register({
        ...tool,
        output: { schema: { type: 'string' }, render: (/** @type {unknown} */ _args, /** @type {string} */ text) => [{ type: 'text', text }] },
        execute: (/** @type {unknown} */ args, /** @type {any} */ exec) => child.callTool(tool.name, args, exec?.agent?.session?.header?.cwd),
      }));
    }
    once('the panel', () => ctx.inject(['webServer'], (/** @type {any} */ web) => once('/api/retro', () => web.effect(() => web.webServer.register({
      kind: 'prefix',
      path: '/api/retro',
      handler: (/** @type {any} */ request, /** @type {any} */ response) => relayHttp(child, ctx.get('connection'), request, response),
    })))));
  }

  /** @type {Map<string, any[]>} A list that throws would freeze DSH's whole catalog. */
  const lastLists = new Map();
  once('the skill provider', () => ctx.skills.registerProvider((/** @type {any} */ control) => {
    invalidate = () => control.invalidate();
    return {
      name,
      async list(/** @type {any} */ { cwd } = {}) {
        try {
          const { dir, rank, skills } = await child.listSkills(cwd);
          remember(lastLists, cwd, skills.map((skill) => ({
            name: skill.name, description: skill.description, invocation: { modelInvocable: !skill.manual, userInvocable: true },
            source: 'retro', provider: name, rank, locator: skill.name, resourceBase: { kind: 'directory', path: join(dir, skill.name) },
          })));
        } catch {
          catalog = '';
        }
        return lastLists.get(cwd) ?? [];
      },
      get: (/** @type {any} */ skill) => child.readSkill(skill.name).then((content) => ({ ...skill, content }), () => undefined),
    };
  }));

  ctx.on('agent/created', register);

  ctx.on('system-prompt/assemble', async (/** @type {any} */ assembly, /** @type {any} */ context, /** @type {() => any} */ next) => {
    const agent = context?.agent;
    const reply = await relay('assemble', agent);
    seeCatalog(reply.catalog);
    if (reply.catalog) remember(digests, agent.id, reply.digest ?? '');
    const digest = digests.get(agent?.id);
    if (digest) {
      // Section text is a template with no escape, and a variable's value is not.
      assembly.variables.retro_digest = digest;
      assembly.sections.push({ name: 'retro:history', text: '{{retro_digest}}' });
    }
    return next();
  });

  ctx.on('agent/pre-step', async (/** @type {any} */ { agent, messages }, /** @type {() => any} */ next) => {
    const decision = await next(); // compaction runs in here
    if (decision?.kind !== 'enter') return decision;
    const reply = await relay('step', agent, () => ({ messages: messages.map((/** @type {any} */ m) => ({ source: m.source, ...resultOf(m) })) }));
    remember(waits, agent?.id, { guarded: reply.guarded, checksFinish: reply.checksFinish });
    return reply.messages ? { ...decision, messages: [...decision.messages, ...reply.messages.map(message)] } : decision;
  });

  /** @param {any} exec */
  const keyOf = (exec) => `${exec.agent?.id}/${exec.callId}`;

  ctx.on('tools/pre-execute', async (/** @type {any} */ exec, /** @type {() => any} */ next) => {
    if (!waits.get(exec.agent?.id)?.guarded) return next();
    const { deny, messages } = await relay('gate', exec.agent, () => callOf(exec));
    if (messages) remember(saidBefore, keyOf(exec), messages);
    if (!deny) return next();
    remember(settled, keyOf(exec), true);
    return { kind: 'deny', reason: deny };
  });

  ctx.on('tools/post-execute', async (/** @type {any} */ exec, /** @type {any} */ result, /** @type {() => any} */ next) => {
    const messages = saidBefore.get(keyOf(exec)) ?? [];
    saidBefore.delete(keyOf(exec));
    if (!settled.has(keyOf(exec)) && !plainlyWorked(exec, result)) {
      remember(settled, keyOf(exec), true);
      const reply = await relay('result', exec.agent, () => ({ ...callOf(exec), ...resultOf(result) }));
      messages.push(...reply.messages ?? []);
    }
    const decision = await next();
    return messages.length ? { ...decision, additionalContexts: [...(decision?.additionalContexts ?? []), ...messages.map(message)] } : decision;
  });

  ctx.on('agent/turn-stopping', async (/** @type {any} */ { agent }) => {
    if (!waits.get(agent?.id)?.checksFinish) return;
    const { sendBack } = await relay('stopping', agent);
    try {
      if (sendBack) agent.steer(message(sendBack)); // the turn goes on while a message waits for its next step
    } catch (error) {
      child.fault(`cannot send the agent back: ${error}`);
    }
  });

  // The calls that were not waited for, and failures that never reach post-execute, such as an unknown tool.
  ctx.on('tools/result', (/** @type {any} */ exec, /** @type {any} */ result) => {
    if (!settled.delete(keyOf(exec))) void relay('result', exec.agent, () => ({ ...callOf(exec), ...resultOf(result) }));
  });

  ctx.on('session/event', (/** @type {any} */ session, /** @type {any} */ { type, data }) => {
    if (type === 'turn/start' || type === 'tool/call') {
      register();
      remember(turns, describe(session).id, data.turn);
    } else if (type === 'turn/end' || type === 'compaction/summary' || data?.source?.kind === 'skill-invocation') {
      child.tell({ op: 'event', type, source: data?.source, session: describe(session) });
    }
  });

  await child.start();
  // Not awaited: the loader is waiting for this plugin too.
  Promise.resolve(ctx.get('loader')?.await?.()).then(register).catch(() => {});
}
