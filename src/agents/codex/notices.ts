/** What Codex says about itself, as warnings. The supervisor shows one that comes again only once. */
import type { AgentEvent } from '../contract.ts';
import { mcpFailure } from '../mcp-failure.ts';
import { isGateRun } from './gate-calls.ts';
import { plainCause } from './mcp.ts';
import type { Notification } from './protocol.ts';

/** Codex brings a bubblewrap of its own, and goes on with that. */
const HARMLESS = /bundled bubblewrap/;
/** The ledger has it, and it needs no attention. */
const APPROVED = /^Automatic approval review approved/;

interface Circumstances {
  isWatched: boolean;
  /** What has no thread comes to every client. While a session opens, it is about that session. */
  isOpening: boolean;
}

export function noticesOf(
  { method, params }: Notification,
  { isWatched, isOpening }: Circumstances,
): AgentEvent[] {
  switch (method) {
    case 'warning':
      return [warning(params.message)];
    case 'guardianWarning':
      return APPROVED.test(params.message) ? [] : [warning(params.message)];
    case 'configWarning':
      if (!isOpening || HARMLESS.test(params.summary)) return [];
      return [warning([params.summary, params.details].filter(Boolean).join(' '))];
    case 'mcpServer/startupStatus/updated':
      return params.status === 'failed' ? [mcpFailure(params.name, plainCause(params.error))] : [];
    case 'model/rerouted':
      return [warning(`The provider answered with ${params.toModel} in place of ${params.fromModel}.`)];
    case 'thread/goal/updated': {
      const effect = isWatched
        ? 'It starts turns by itself, until you pause it in Codex.'
        : 'It rests while Reeve drives the thread. To go on with it, use `reeve goal set`.';
      const { status, objective } = params.goal;
      return status === 'active'
        ? [warning(`This thread has a goal of Codex's own: ${objective}\n${effect}`)]
        : [];
    }
    case 'hook/completed': {
      const { status, eventName, entries } = params.run;
      const said = entries.filter(({ kind }) => kind !== 'context').map(({ text }) => text);
      const outcome = status === 'completed' ? 'says' : status === 'failed' ? 'failed' : 'stopped the work';
      const isQuiet =
        (status === 'completed' && said.length === 0) || (status === 'blocked' && isGateRun(params.run.id));
      return isQuiet
        ? []
        : [warning(`A ${eventName} hook ${outcome}${said.length > 0 ? `: ${said.join(' ')}` : '.'}`)];
    }
    default:
      return [];
  }
}

function warning(text: string): AgentEvent {
  return { type: 'warning', text };
}
