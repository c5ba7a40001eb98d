// An MCP server with one tool, which returns an image and a document.
import { createInterface } from 'node:readline';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const document = { uri: 'art://sketch', mimeType: 'application/pdf', blob: btoa('%PDF-1.4') };
const RESULTS = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'art', version: '1' },
  },
  'tools/list': { tools: [{ name: 'draw', inputSchema: { type: 'object' } }] },
  'tools/call': {
    content: [
      { type: 'image', mimeType: 'image/png', data: PIXEL },
      { type: 'resource', resource: document },
    ],
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const reply =
    method in RESULTS ? { result: RESULTS[method] } : { error: { code: -32601, message: 'Unknown method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
