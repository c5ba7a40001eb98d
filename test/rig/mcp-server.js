// An MCP server with one tool, which asks the person to fill in a form and returns what they entered.
// With --browser, its tool is one that always fails.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const requestedSchema = {
  type: 'object',
  properties: {
    region: {
      type: 'string',
      title: 'Region',
      oneOf: [
        { const: 'eu-1', title: 'Europe' },
        { const: 'us-1', title: 'America' },
      ],
    },
    replicas: { type: 'integer', title: 'Replicas' },
    canary: { type: 'boolean', title: 'Canary' },
  },
  required: ['region', 'replicas'],
};
const isBrowser = process.argv.includes('--browser');
let toolCall;

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'ops', version: '1.0.0' };
    send({
      id,
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo },
    });
  } else if (method === 'tools/list') {
    const inputSchema = { type: 'object', properties: { target: { type: 'string' } } };
    const tool = isBrowser
      ? { name: 'click', description: 'Clicks' }
      : { name: 'deploy', description: 'Deploys' };
    send({ id, result: { tools: [{ ...tool, inputSchema }] } });
  } else if (method === 'tools/call' && isBrowser) {
    send({
      id,
      result: { isError: true, content: [{ type: 'text', text: 'The browser is not connected.' }] },
    });
  } else if (method === 'tools/call') {
    toolCall = id;
    send({ id: 'form', method: 'elicitation/create', params: { message: 'Where to?', requestedSchema } });
  } else if (id === 'form') {
    send({ id: toolCall, result: { content: [{ type: 'text', text: JSON.stringify(result) }] } });
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: 'Unknown method' } });
  }
}
