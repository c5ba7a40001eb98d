/** The agents of each machine. An answer is kept under the machine that was asked, whenever it comes. */

import type { AgentReport } from '../../model/agent.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import { type Errand, soon } from '../core/errand.ts';
import { focusedPage } from '../core/page.ts';
import { hasNoSessions, type Machine, type Scene } from '../core/scene.ts';
import type { FocusOn, PageName, View } from '../core/view.ts';
import { isConnected, machineInFocus } from './machines.ts';

declare module '../core/view.ts' {
  interface View {
    agents: ReadonlyMap<Machine, Agents>;
  }
}

declare module '../core/page.ts' {
  interface Page<T extends PageName> {
    /** Whether it needs the agents of its machine. */
    choosesAgent?(focus: FocusOn<T>): boolean;
  }
}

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

/** The welcome lists those of this machine. */
export function findAgents(scene: Scene): Errand | null {
  const isChoosing = focusedPage(scene).choosesAgent?.(scene.view.focus);
  const areWanted = isChoosing || (scene.purpose.type === 'manage' && hasNoSessions(scene));
  const machine = isChoosing ? machineInFocus(scene) : null;
  if (!areWanted || agentsOn(scene.view, machine).status !== 'unknown') return null;
  return isConnected(scene, machine) ? soon(machine, listAgents(machine)) : null;
}

function listAgents(machine: Machine): Effect {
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
