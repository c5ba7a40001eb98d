/** How often an ordinary session asks, and what the sandbox adds to a command. */
import { execa } from 'execa';
import type { Act, Scene } from '../../src/demo/model/script.ts';
import type { Settings } from '../../src/model/session.ts';
import {
  makeOrdinaryProject,
  ORDINARY_PREFIXES,
  ordinaryAct,
  ordinaryCommands,
} from '../../test/rig/ordinary-commands.ts';
import type { Figure, Group } from '../rig/figures.ts';
import { median } from '../rig/samples.ts';
import type { Stage } from '../rig/stage.ts';

const AGENTS = { claude: 'Claude Code', opencode: 'OpenCode' };
const TIMED_COMMANDS = 20;

export const asking: Group = async (stage, runs) => {
  await makeOrdinaryProject(stage.project, stage.env);
  const agents = Object.entries(AGENTS);
  const figures: Figure[] = [];
  for (const [agent, title] of agents) {
    const reeve = await countRequests(stage, agent, { sandbox: true });
    figures.push({ name: `${title}: requests for 25 commands, sandboxed`, reeve, target: { atMost: 1 } });
  }
  for (const command of ORDINARY_PREFIXES)
    await stage.source.call('grant/add', {
      cover: { type: 'prefix', command },
      repo: stage.project,
      always: true,
    });
  for (const [agent, title] of agents) {
    const reeve = await countRequests(stage, agent, {});
    figures.push({
      name: `${title}: requests for 25 commands, with standing grants`,
      reeve,
      target: { atMost: 2 },
    });
  }
  for (const [agent, title] of agents) {
    const reeve = await sandboxCost(stage, agent, runs);
    figures.push({ name: `${title}: the sandbox's cost for a command, ms`, reeve, target: { atMost: 150 } });
  }
  return figures;
};

async function open(stage: Stage, agent: string, settings: Settings) {
  const params = { agent, cwd: stage.project, worktree: true, settings, text: 'Get ready' };
  const { id } = await stage.source.call('session/create', params);
  await stage.untilDone(id);
  return { id, cwd: stage.recordOf(id)?.session.cwd ?? '' };
}

/** Approves each request, and returns how many there were. */
async function play(stage: Stage, session: string, scene: Scene): Promise<number> {
  const before = stage.recordOf(session)?.session.lastTurn?.id;
  await stage.source.call('message/send', { session, text: stage.cue(scene), mode: 'steer' });
  for (let requests = 0; ; requests += 1) {
    await stage.until(
      session,
      (record) => record.requests.length > 0 || record.session.lastTurn?.id !== before,
    );
    const [request] = stage.recordOf(session)?.requests ?? [];
    if (!request) return requests;
    const { id, digest } = request;
    await stage.source.call('request/decide', { request: id, digest, decision: { type: 'approve' } });
    await stage.until(session, (record) => record.requests.every((other) => other.id !== id));
  }
}

async function countRequests(stage: Stage, agent: string, settings: Settings): Promise<number> {
  const { id, cwd } = await open(stage, agent, settings);
  const requests = await play(
    stage,
    id,
    ordinaryCommands(cwd).map((run) => [ordinaryAct(run)]),
  );
  const { stdout } = await execa(
    'git',
    ['log', '-1', '--format=%s', `origin/${stage.recordOf(id)?.session.worktree?.branch}`],
    { cwd, env: stage.env, extendEnv: false },
  );
  if (stdout !== 'Add lib') throw new Error(`${agent} did not commit and push its work.`);
  return requests;
}

/** From one call of the model to the next, with and without the sandbox in turn. */
async function sandboxCost(stage: Stage, agent: string, runs: number): Promise<number> {
  const sessions = await Promise.all(
    [true, false].map(async (sandbox) => ({
      ...(await open(stage, agent, { sandbox })),
      times: [] as number[],
    })),
  );
  for (let run = 0; run < runs; run += 1) {
    for (const { id, times } of sessions) {
      const calls: number[] = [];
      const step = (index: number) => (): Act[] => {
        calls.push(performance.now());
        return [{ run: `mkdir -p timed-${run}-${index}` }];
      };
      await play(
        stage,
        id,
        Array.from({ length: TIMED_COMMANDS + 1 }, (_, index) => step(index)),
      );
      times.push(...calls.slice(1).map((time, index) => time - (calls[index] ?? time)));
    }
  }
  const [confined = 0, plain = 0] = sessions.map(({ times }) => median(times));
  return confined - plain;
}
