/** The plain line for each of OpenCode's own tools. Any other is shown by its name and arguments. */

import { shortPath } from '../../model/format.ts';
import { delegationWords } from '../delegation-calls.ts';
import { type CallWords, fetches, reads, searches, searchesWeb, titled } from '../retrievals.ts';

export function toolWords(tool: string, input: Record<string, unknown>, cwd: string): CallWords {
  const file = typeof input.filePath === 'string' && shortPath(input.filePath, { cwd });
  switch (tool) {
    case 'read':
      return reads(input.filePath, cwd);
    case 'grep':
    case 'glob':
      return searches(input.pattern, input.path, cwd);
    case 'webfetch':
      return fetches(input.url);
    case 'websearch':
      return searchesWeb(input.query);
    case 'lsp':
      return titled('Language server', input.operation, file);
    case 'skill':
      return titled('Skill', input.name);
    case 'task':
      return titled('Start a sub-agent', input.description);
    case 'invalid':
      return titled('A call that could not be made', input.tool);
    default:
      return delegationWords(tool, input);
  }
}
