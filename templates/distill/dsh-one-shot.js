// A DSH plugin that gives standard input to the default model, prints the answer and ends the process.
import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';

export const inject = ['llm', 'agentDefaultModel'];

/**
 * @param {any} ctx
 * @param {string} system
 * @returns {Promise<string>}
 */
async function ask(ctx, system) {
  await ctx.get('loader')?.await();
  const { provider, model } = ctx.agentDefaultModel.currentSelection();
  const content = [{ type: 'text', text: await text(process.stdin) }];
  const messages = [{ id: randomUUID(), role: 'user', content, source: { kind: 'plugin:retro' } }];
  let answer = '';
  for await (const chunk of ctx.llm.stream({ provider, model, system, messages })) {
    if (chunk.type === 'text-delta') answer += chunk.text;
    if (chunk.type === 'finish' && chunk.reason.kind !== 'stop') throw new Error(`the model did not finish: ${JSON.stringify(chunk.reason)}`);
  }
  return answer;
}

/**
 * DSH's own way to exit hangs when it is called this early.
 * @param {any} ctx
 * @param {{system: string}} config
 */
export function apply(ctx, { system }) {
  ask(ctx, system).then(
    (answer) => process.stdout.write(answer, () => process.exit(0)),
    (error) => process.stderr.write(`${error}\n`, () => process.exit(1)));
}
