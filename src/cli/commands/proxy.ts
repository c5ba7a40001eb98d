import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import { locate } from '../../agents/codex/installation.ts';
import type { Authority, PassingRequest } from '../../agents/codex/proxy/authority.ts';
import { joinServer } from '../../agents/codex/proxy/joined-server.ts';
import { startServer } from '../../agents/codex/proxy/own-server.ts';
import { relay } from '../../agents/codex/proxy/relay.ts';
import type { Server } from '../../agents/codex/proxy/server.ts';
import { toRequest } from '../../agents/new-request.ts';
import { checkMayAct } from '../../api/connection.ts';
import type { Source } from '../../api/source.ts';
import { readGrantFile } from '../../config/grant-file.ts';
import type { Request } from '../../model/request.ts';
import { systemClock as clock } from '../../system/clock.ts';
import { type Environment, ownEnvironment } from '../../system/environment.ts';
import { define } from '../core/command.ts';
import { absolute, withSupervisor } from '../core/machine.ts';
import { reportFailure, warn } from '../core/output.ts';
import { loadGrants } from './grants/commands.ts';

interface Flags {
  grants: string;
  socket?: string;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const UNKNOWN_DIRECTORY = '(unknown)';

export function addProxy(program: Command): void {
  define(program, {
    usage: 'proxy',
    summary: 'stand in for `codex app-server`, and answer the requests that grants cover',
    example: 'reeve proxy --grants ~/grants.toml',
  })
    .requiredOption('--grants <file>', 'load this private TOML or JSON file first')
    .option('--socket <path>', 'join the app-server that listens there, instead of starting one')
    .action(async (flags: Flags) => {
      // Standard output is the client's, so a failure is never printed there as JSON.
      await proxy(flags).catch((error) => reportFailure(error, false));
      // A client that keeps its pipes open would keep this process alive.
      process.exit();
    });
}

async function proxy({ grants, socket }: Flags): Promise<void> {
  const environment = ownEnvironment();
  checkMayAct(environment);
  // Read ahead of loading, so that a bad file starts no supervisor.
  const file = absolute(grants);
  const drafts = readGrantFile(file);
  const openServer = await findServer(socket, environment);

  await withSupervisor(async (source, overview) => {
    await loadGrants(source, overview, { file, drafts });
    const { stdin: input, stdout: output, stderr } = process;
    // Other commands exit on the spot when their reader goes. This one has to clear up.
    output.removeAllListeners('error');
    stderr.on('error', () => {});
    await relay({
      stopped: new Promise((resolve) => {
        for (const signal of SIGNALS) process.on(signal, resolve);
      }),
      server: await openServer(),
      input,
      output,
      authority: authorityOf(source),
      environment,
      clock,
      warn,
    });
  });
}

/** Fails for a missing Codex or a bad socket, and starts nothing yet. */
async function findServer(socket: string | undefined, environment: Environment) {
  if (socket !== undefined) {
    const server = await joinServer(absolute(socket), clock);
    return async (): Promise<Server> => server;
  }
  const executable = locate({ environment });
  return () => startServer(executable, environment, clock);
}

function authorityOf(source: Source): Authority {
  const undecided = new WeakMap<PassingRequest, Request>();
  return {
    async offer(asked) {
      if (asked.cwd === null) return null;
      const { request, decision, mayPick } = await source.call('proxy/offer', { ...asked, cwd: asked.cwd });
      if (!decision) undecided.set(asked, request);
      return mayPick ? 'pick' : decision;
    },
    async pick(asked, objective) {
      const { agent, cwd, environment } = asked;
      const request = undecided.get(asked);
      if (!request || cwd === null) return null;
      const { decision, whyNot } = await source.call('proxy/pick', {
        request,
        cwd,
        environment,
        agent,
        objective,
      });
      if (whyNot) warn(`A model's pick of the answer was not used: ${whyNot}.`);
      return decision;
    },
    record(asked, decision) {
      const cwd = asked.cwd ?? UNKNOWN_DIRECTORY;
      const request = undecided.get(asked) ?? newRequest(asked, cwd);
      return source.call('proxy/record', { request, cwd, decision });
    },
    noteOutcome: (conversation, item, status) => source.call('proxy/outcome', { conversation, item, status }),
  };
}

/** For one that the supervisor never saw, or whose decision by a grant came too late to be sent. */
function newRequest({ conversation, key, item, content, openedAt }: PassingRequest, cwd: string): Request {
  const raised = { key, item, content, subagent: null, blocking: true };
  return toRequest({ id: `proxy:${conversation}`, cwd }, raised, { id: randomUUID(), now: openedAt });
}
