// Passes requests for /api/retro/* to the handler that "retro ui" uses, which checks Host and Origin unless DSH has.
const MAX_BODY = 4 << 20;
const DEADLINE_MS = 600_000; // distilling waits for a model

/**
 * @param {import('./child.js').Child} child
 * @param {any} connection DSH's connection service, which has a login from 0.1.2 on
 * @param {import('node:http').IncomingMessage} request
 * @param {import('node:http').ServerResponse} response
 */
export async function relayHttp(child, connection, request, response) {
  /**
   * @param {number} status
   * @param {string} error
   */
  const refuse = (status, error) => {
    if (!response.headersSent) response.writeHead(status, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ error }));
  };
  try {
    const judged = typeof connection?.requestRejection === 'function';
    const rejection = judged && await connection.requestRejection(request);
    if (rejection) {
      const status = rejection.status ?? rejection;
      return refuse(status, status === 401 ? 'sign in to DSH first' : 'DSH does not trust this host name or site');
    }
    const chunks = [];
    let size = 0;
    for await (const chunk of request) {
      // One chunk past the limit is enough for the handler to refuse it.
      if (size <= MAX_BODY) chunks.push(chunk);
      size += chunk.length;
    }
    const { method, url, headers } = request;
    const reply = await child.ask({ op: 'http', admitted: judged, method, url, headers, body: Buffer.concat(chunks).toString() }, DEADLINE_MS, false);
    response.writeHead(reply.status, reply.headers).end(reply.body);
  } catch (error) {
    refuse(503, error instanceof Error ? error.message : String(error));
  }
}
