// Relays OpenCode's events to retro and its replies back. It decides nothing, imports
// nothing from OpenCode, and lets no fault of retro's reach a turn.
import { ends, endsOfEach, remember } from './bounds.js';
import { Child } from './child.js';
import { Offer } from './offer.js';
import { Sessions } from './sessions.js';

/** @typedef {import('./sessions.js').Session} Session */

/**
 * What is added to a tool's result. OpenCode stores it, and the reader of its sessions knows it by the tag.
 * @param {string[] | undefined} messages
 */
const addition = (messages) => (messages?.length ? `\n\n<retro-context>\n${messages.join('\n\n')}\n</retro-context>` : '');

/**
 * A part of the user's message that only the model sees. Its id puts it last.
 * @param {any[]} parts
 * @param {string[]} messages
 */
function hiddenPart(parts, messages) {
  const { id, sessionID, messageID } = parts[parts.length - 1];
  return { id: `${id}r`, sessionID, messageID, type: 'text', text: messages.join('\n\n'), synthetic: true };
}

/**
 * As much of a tool's part as retro reads, in the shape in which OpenCode stores it.
 * @param {any} part
 */
const callOf = ({ tool, callID, messageID, state: { status, input, output, error, metadata } }) => ({
  part: { tool, callID, messageID, state: { status, input: endsOfEach(input), output: ends(output), error: ends(error), metadata: { exit: metadata?.exit } } },
});

/**
 * @param {{client: any, directory: string}} opencode
 * @param {string[]} readable the folders that the agent must be able to read without a prompt
 * @returns {Promise<object>} the plugin's hooks
 */
export async function start({ client, directory }, readable) {
  const child = new Child({ host: 'opencode' }, { ready: ({ tools }) => offer.take(tools) });
  const offer = new Offer(child, directory, readable);
  const sessions = new Sessions(client);
  /** @type {Map<string, string[]>} What retro said before a call. OpenCode takes context only after one. */
  const saidBefore = new Map();
  /** @type {Map<string, Promise<string>>} What is to be added to each part that ended in an error, for which no hook runs. */
  const saidOfErrors = new Map();
  /** @type {Map<string, boolean>} The parts whose error was relayed. */
  const relayedErrors = new Map();

  /**
   * @param {string} op
   * @param {Session} session
   * @param {() => object} fields
   */
  const relay = (op, { id, parent, start, turn }, fields = () => ({})) => child.relay(() => ({ op, session: { id, parent, start, turn, cwd: directory }, ...fields() }));

  /**
   * A hook that throws fails the call or the turn.
   * @template {any[]} A
   * @template R
   * @param {(...args: A) => Promise<R>} hook
   * @returns {(...args: A) => Promise<R | void>}
   */
  const contained = (hook) => (...args) => hook(...args).catch((error) => child.fault(`a hook failed: ${error?.stack ?? error}`));

  /**
   * @param {Session} session
   * @param {any} part
   * @returns {Promise<string>} what to add to the call's result
   */
  async function finished(session, part) {
    const key = `${session.id}/${part.callID}`;
    const before = saidBefore.get(key) ?? [];
    saidBefore.delete(key);
    const { messages = [] } = await relay('result', session, () => callOf(part));
    return addition([...before, ...messages]);
  }

  /**
   * Asks whether the turn may end. No hook waits for that, so the answer has to catch up with OpenCode.
   * @param {Session} session
   */
  async function stopping(session) {
    const { sendBack } = await relay('stopping', session);
    if (sendBack) await sessions.sendBack(session, sendBack);
  }

  /** @param {Session} session */
  async function idle(session) {
    session.busy = false;
    const { turn } = session;
    await session.stopping;
    if (await sessions.resume(session)) return;
    if (turn === session.turn && !session.busy) await relay('idle', session);
  }

  /**
   * OpenCode calls this at once and in order, and does not wait for it.
   * @param {{type: string, properties: any}} event
   */
  async function see({ type, properties: { sessionID, info, part, status } = {} }) {
    const session = sessions.known(sessionID ?? info?.sessionID ?? part?.sessionID);
    if (!session) return;
    if (type === 'session.status' && status.type === 'busy') {
      session.busy = true;
    } else if (type === 'session.idle') {
      session.ending = contained(idle)(session);
    } else if (type === 'session.compacted') {
      session.compacted = true;
      await relay('compacted', session);
    } else if (type === 'message.updated' && info.role === 'assistant' && !info.summary) {
      if (!info.finish && !info.time.completed && session.step?.id !== info.id) session.step = { id: info.id, mayBeLast: true };
      if (info.finish === 'stop' && session.step?.id === info.id && session.step?.mayBeLast) {
        session.step.mayBeLast = false;
        session.stopping = contained(stopping)(session);
      }
    } else if (type === 'message.part.updated' && part.type === 'tool') {
      if (session.step) session.step.mayBeLast = false; // some providers say "stop" after calls too
      if (part.state.status === 'error' && !relayedErrors.has(part.id)) {
        remember(relayedErrors, part.id, true);
        remember(saidOfErrors, part.id, finished(session, part));
      }
    }
  }

  const denialOf = contained(async ({ tool, sessionID, callID }, { args }) => {
    const { deny, messages } = await relay('gate', await sessions.get(sessionID), () => ({ tool, arguments: endsOfEach(args) }));
    if (messages) remember(saidBefore, `${sessionID}/${callID}`, messages);
    return deny ?? (tool === 'skill' ? offer.withdrawal(args?.name) : undefined);
  });

  const refusalOf = contained(async ({ command, sessionID, arguments: words }) => {
    const session = await sessions.get(sessionID);
    const { deny } = await relay('invoked', session, () => ({ name: command }));
    if (!deny) session.command = `/${command} ${words}`;
    return deny;
  });

  await child.start();
  return {
    dispose: () => child.stop(),
    event: contained(({ event }) => see(event)),
    config: contained((config) => offer.configure(config)),
    tool: offer.tools(),
    'tool.definition': contained(async ({ toolID }, definition) => offer.define(toolID, definition)),

    // OpenCode's own variable is also set for OpenCode itself, so it cannot show that an agent started this one.
    'shell.env': contained(async ({ callID }, { env }) => {
      if (callID) env.RETRO_AGENT_SHELL = '1';
    }),

    'command.execute.before': async (/** @type {any} */ command) => {
      const refusal = await refusalOf(command);
      if (refusal) throw new Error(refusal);
    },

    'chat.message': contained(async ({ sessionID }, { message, parts }) => {
      const session = await sessions.get(sessionID);
      /** @type {any[]} */
      const typed = parts.filter((/** @type {any} */ part) => !part.synthetic);
      if (!typed.length) return;
      // A command arrives as its whole template, which the user did not type.
      const texts = session.command ? [session.command] : typed.flatMap((part) => part.text ?? []);
      Object.assign(session, { prompt: message, command: undefined, compacted: false, turn: (session.busy && session.turn) || message.id });
      const { messages } = await relay('prompt', session, () => ({ texts: texts.map(ends) }));
      if (messages) parts.push(hiddenPart(parts, messages));
    }),

    'experimental.chat.system.transform': contained(async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      const session = await sessions.get(sessionID);
      session.digest ??= await relay('system', session).then((reply) => (reply.catalog ? reply.digest ?? '' : undefined));
      // Some models take only one system message.
      if (session.digest) system.push([system.pop(), session.digest].join('\n\n'));
    }),

    // The last moment before a request, whose messages are read already: what is added must be both stored and put there.
    'experimental.chat.messages.transform': contained(async (_, { messages }) => {
      const prompt = messages.findLast((/** @type {any} */ { info }) => info.role === 'user');
      const session = sessions.known(prompt?.info.sessionID);
      if (!session) return;
      session.unanswered = undefined;
      for (const part of saidOfErrors.size ? messages.flatMap((/** @type {any} */ { parts }) => parts) : []) {
        const said = await saidOfErrors.get(part.id);
        saidOfErrors.delete(part.id);
        if (!said) continue;
        part.state.error += said;
        await sessions.store(part);
      }
      if (!session.compacted) return;
      session.compacted = false;
      const reply = await relay('step', session);
      if (!reply.messages) return;
      prompt.parts.push(hiddenPart(prompt.parts, reply.messages));
      await sessions.store(prompt.parts.at(-1));
    }),

    'tool.execute.before': async (/** @type {any} */ call, /** @type {any} */ given) => {
      const denial = await denialOf(call, given);
      if (denial) throw new Error(denial);
    },

    'tool.execute.after': contained(async ({ tool, sessionID, callID, args }, result) => {
      if (!result) return;
      const subagent = tool === 'task' ? sessions.known(result.metadata?.sessionId) : undefined;
      await subagent?.ending; // it may have been sent back
      const session = await sessions.get(sessionID);
      const state = { status: 'completed', input: args, output: result.output, metadata: result.metadata };
      const said = await finished(session, { tool, callID, messageID: session.step?.id, state });
      if (!said) return;
      if (Array.isArray(result.content)) result.content.push({ type: 'text', text: said }); // from an MCP server
      else result.output += said;
    }),
  };
}
