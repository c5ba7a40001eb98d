/** Trying again from before a turn, side by side: a fork in a worktree of its own. */

import type { AgentReport } from '../../model/agent.ts';
import { hostOf } from '../../model/host.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Change, call, notify } from '../core/change.ts';
import { goToFork } from '../list/go-to-fork.ts';
import { matches } from '../list/rows.ts';
import { agentsOn } from '../machines/known-agents.ts';
import type { PaletteChoice, Topic, TopicInput } from '../palette/topics.ts';
import { agentName } from '../session/settings.ts';

export function forkTopic(turn: number): Topic {
  return {
    title: `Agent that tries turn ${turn} again, in a worktree, beside`,
    needs: 'agents',
    offer: (asked) => agentsToForkOn(asked, turn),
  };
}

/** Its own agent goes first, and need not wait for the others to be found. */
function agentsToForkOn({ view, session, typed }: TopicInput, turn: number): PaletteChoice[] {
  const own = agentName(session);
  const agents = agentsOn(view, hostOf(session.id));
  const isUnready = ({ status }: AgentReport) => Number(status !== 'ready');
  const others = (agents.status === 'found' ? agents.reports : [])
    .filter(({ name }) => name !== own)
    .sort((a, b) => isUnready(a) - isUnready(b));
  const choices: PaletteChoice[] = [
    { kind: 'value', title: cleanLine(own), label: 'same', outcome: fork(session, turn, undefined) },
    ...others.map(
      ({ name, status, advice }): PaletteChoice => ({
        kind: 'value',
        title: cleanLine(name),
        label: '',
        outcome: status === 'ready' ? fork(session, turn, name) : cleanLine(advice ?? 'It is not ready.'),
      }),
    ),
  ];
  return choices.filter(({ title }) => matches(typed, title));
}

function fork({ id, name }: Session, at: number, agent: string | undefined): Change {
  const done = goToFork(id, `Forked ${name} from before turn ${at}.`);
  return {
    ...notify('done', `Forking ${name}…`),
    pausedComposer: null,
    effect: call('session/fork', { session: id, at, worktree: true, agent }, { done }),
  };
}
