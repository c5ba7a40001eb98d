import { randomUUID } from 'node:crypto';
import type { Agent, AgentEvent, OpenOptions } from '../agents/contract.ts';
import type { Spent } from '../model/spending.ts';
import type { Clock } from '../system/clock.ts';

export interface SideCall {
  agent: Agent;
  /** For a new conversation. Its mode is replaced. */
  options: OpenOptions;
  prompt: string;
  limitMs: number;
  clock: Clock;
  onSpent(counter: string, total: Spent): void;
}

/**
 * Asks a model one thing, in a read-only conversation of its own, and resolves with its last text.
 * Rejects with the reason if it reaches for any tool, fails, or runs out of time.
 */
export function askAside({ agent, options, prompt, limitMs, clock, onSpent }: SideCall): Promise<string> {
  const settings = {
    model: options.settings.model,
    access: 'read-only',
    approvals: 'never',
    network: false,
  } as const;
  let answer = '';
  let isReadOnly = false;
  let finish = () => {};
  return new Promise<string>((resolve, reject) => {
    const giveUp = (why: string) => reject(new Error(why));
    function onEvent(event: AgentEvent): void {
      if (event.type === 'mode') isReadOnly = event.mode.access === 'read-only';
      else if (event.type === 'spent') onSpent(`${options.session}:${event.counter}`, event.total);
      else if (event.type === 'lost') giveUp('the agent went away');
      else if (event.type === 'request') giveUp('the call used a tool');
      else if (event.type === 'item') {
        if (event.item.kind === 'text') answer = event.item.text;
        else if (event.item.kind !== 'reasoning' && event.item.kind !== 'notice')
          giveUp('the call used a tool');
      } else if (event.type === 'turn-ended') {
        if (event.outcome.status === 'completed') resolve(answer);
        else giveUp('the call failed');
      }
    }

    let isOver = false;
    const cancel = clock.after(limitMs, () => giveUp(`the call took more than ${limitMs / 1000} s`));
    const opening = agent.open({ ...options, settings }, onEvent);
    finish = () => {
      isOver = true;
      cancel();
      // The answer stands whether or not closing goes well.
      opening.then((connection) => connection.close()).catch(() => {});
    };
    opening
      .then((connection) => {
        if (!isReadOnly) return giveUp('the agent did not confirm read-only mode');
        return isOver ? undefined : connection.send({ id: randomUUID(), text: prompt });
      })
      .catch(reject);
  }).finally(() => finish());
}
