/** The plain line for a call, from its kind. The protocol leaves the input open: these names are the common ones. */

import type { ToolKind } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { delegationWords } from '../delegation-calls.ts';
import { type CallWords, fetches, reads, searches, searchesWeb } from '../retrievals.ts';

const Input = z.record(z.string(), z.unknown()).catch({});

export function toolWords(call: {
  kind: ToolKind;
  label: string;
  input: unknown;
  paths: string[];
  cwd: string;
}): CallWords {
  const { kind, paths, cwd } = call;
  const input = Input.parse(call.input);
  // An agent may take one of these for a read, by its name or its annotations.
  const delegation = delegationWords(call.label, input);
  if (delegation.title) return delegation;
  const path = input.filePath ?? input.file_path ?? input.path ?? input.dir_path;
  switch (kind) {
    case 'read':
      return paths.length > 0 ? { retrievals: [{ type: 'read', targets: paths }] } : reads(path, cwd);
    case 'search': {
      // Its locations may be what it found, and so do not say where it looked.
      const query = input.pattern ?? input.query;
      return query === undefined ? reads(path, cwd, 'list') : searches(query, path, cwd);
    }
    case 'fetch':
      if (input.method !== undefined && input.method !== 'GET') return {};
      return input.url === undefined && input.query ? searchesWeb(input.query) : fetches(input.url);
    default:
      return {};
  }
}
