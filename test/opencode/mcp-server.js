// An MCP server whose tools each return a picture.
import { createInterface } from 'node:readline';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const inputSchema = { type: 'object', properties: { subject: { type: 'string' } } };
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'art', version: '1.0.0' },
  }),
  'tools/list': () => ({ tools: ['draw', 'erase'].map((name) => ({ name, inputSchema })) }),
  'tools/call': () => ({ content: [{ type: 'image', mimeType: 'image/png', data: PIXEL }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method]?.(params) ?? {} }));
}
