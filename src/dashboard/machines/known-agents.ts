/** The agents of each machine. An answer is kept under the machine that was asked, whenever it comes. */
import type { AgentReport } from '../../model/agent.ts';
import { type Change, call, type Effect } from '../change.ts';
import type { View } from '../view.ts';
import { type Machine, machineInFocus } from './machines.ts';

export type Agents =
  { status: 'unknown' } | { status: 'found'; reports: AgentReport[] } | { status: 'failed'; reason: string };

const UNKNOWN: Agents = { status: 'unknown' };

export function agentsOn({ agents }: View, machine: Machine): Agents {
  return agents.get(machine) ?? UNKNOWN;
}

function withAgents(view: View, machine: Machine, agents: Agents): Change {
  return { agents: new Map(view.agents).set(machine, agents) };
}

/** The person may have installed an agent, or logged in, since the last look. */
export function withoutUnusableAgents({ agents }: View): Change {
  const areUsable = (known: Agents) =>
    known.status === 'found' && known.reports.some(({ status }) => status === 'ready');
  return { agents: new Map([...agents].filter(([, known]) => areUsable(known))) };
}

export function findAgents(machine: Machine): Effect {
  return call(
    'agent/list',
    {},
    {
      on: machine,
      done: ({ view }, reports) => withAgents(view, machine, { status: 'found', reports }),
      failed: (scene, reason) => ({
        ...withAgents(scene.view, machine, { status: 'failed', reason }),
        ...(machineInFocus(scene) === machine ? {} : { notice: scene.view.notice }),
      }),
    },
  );
}
