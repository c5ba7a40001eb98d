import { randomUUID } from 'node:crypto';
import type { Agent, AgentEvent, Installation, OpenOptions, RaisedRequest } from '../../agents/contract.ts';
import type { Decision } from '../../model/decision.ts';
import type { Spent } from '../../model/spending.ts';
import { spend } from '../step/spending.ts';
import type { LiveSession } from './live-session.ts';

const MOST_NUDGES = 3;
const NUDGE = 'That was denied: you may only read files here. Give your answer from what you can read.';

/** Who is asked: an agent, with its account and model. */
export interface Helper extends Installation {
  agent: Agent;
  model: string | undefined;
}

/** Whose spending a call counts towards. */
export interface Payer extends Pick<LiveSession, 'services'> {
  /** With the running total that the agent reports under that name. */
  pay(counter: string, total: Spent): void;
}

export interface SideCall {
  helper: Helper;
  id: string;
  name: string;
  cwd: string;
  /** The person has trusted that directory's repository for the helper's agent. */
  isRepositoryTrusted?: boolean;
  /** With `none`, the call fails if it reaches for any. Otherwise what goes beyond is denied. */
  tools: 'none' | 'reading' | 'reading-and-web';
  prompt: string;
  limitMs: number;
  signal: AbortSignal;
}

export function paidBy(live: LiveSession): Payer {
  return {
    services: live.services,
    pay: (counter, total) => live.applyInTurn((step) => spend(step, counter, total)),
  };
}

export function sameAgent(live: LiveSession): Helper {
  const { session } = live.record;
  const { agent, profile } = live.services.catalog.choiceOf(session);
  const environment = live.environment();
  return { agent, environment, executable: profile.executable, model: session.applied?.settings.model };
}

/**
 * Asks a model one thing, in a read-only conversation of its own, and resolves with its last text.
 * Rejects with the reason if it fails or runs out of time.
 */
export async function sideCall(payer: Payer, call: SideCall): Promise<string> {
  const { helper, tools, prompt, limitMs, signal } = call;
  const { clock } = payer.services;
  signal.throwIfAborted();
  let answer = '';
  let isReadOnly = false;
  let nudgesLeft = MOST_NUDGES;
  let endsOnDenial = false;
  let finish = () => {};
  return new Promise<string>((resolve, reject) => {
    const giveUp = (why: string) => reject(new Error(why));
    const say = (text: string) =>
      opening
        .then((connection) => (isOver ? undefined : connection.send({ id: randomUUID(), text })))
        .catch(reject);
    function onEvent(event: AgentEvent): void {
      if (tools === 'none' && usesTool(event)) giveUp('the call used a tool');
      else if (event.type === 'mode') isReadOnly = event.mode.access === 'read-only';
      else if (event.type === 'lost') giveUp('the agent went away');
      else if (event.type === 'item' && event.item.kind === 'text' && !event.item.subagent) {
        answer = event.item.text;
        endsOnDenial = false;
      } else if (event.type === 'spent') {
        payer.pay(`${call.id}:${event.counter}`, event.total);
      } else if (event.type === 'request') {
        const { request } = event;
        endsOnDenial = true;
        opening.then((connection) => connection.answer(request.key, decisionOn(request, call))).catch(reject);
      } else if (event.type === 'turn-ended') {
        const { outcome } = event;
        // Some agents end their turn at a denial.
        if (endsOnDenial && outcome.status !== 'failed' && nudgesLeft-- > 0) say(NUDGE);
        else if (outcome.status === 'completed') resolve(answer);
        else giveUp(`the call failed${outcome.status === 'failed' ? ` (${outcome.cause ?? 'other'})` : ''}`);
      }
    }

    let isOver = false;
    const cancel = clock.after(limitMs, () => giveUp(`the call took more than ${limitMs / 1000} s`));
    signal.addEventListener('abort', () => giveUp('it is no longer needed'));
    const opening = helper.agent.open(optionsFor(call), onEvent);
    finish = () => {
      isOver = true;
      cancel();
      // The answer stands whether or not closing goes well.
      opening.then((connection) => connection.close()).catch(() => {});
    };
    opening.then(
      () => (isReadOnly ? say(prompt) : giveUp('the agent did not confirm read-only mode')),
      reject,
    );
  }).finally(() => finish());
}

/** The directory's own settings are left out: the session's agent may have written them. */
function optionsFor({ helper, id, name, cwd, tools, isRepositoryTrusted }: SideCall): OpenOptions {
  const network = tools === 'reading-and-web';
  return {
    session: id,
    agentSessionId: null,
    name,
    cwd,
    settings: { model: helper.model, access: 'read-only', approvals: 'never', network },
    offline: !network,
    profile: { executable: helper.executable },
    profileChanged: false,
    environment: helper.environment,
    isSideCall: true,
    trusted: false,
    mayLoadIfUnavoidable: isRepositoryTrusted,
    unconfirmed: [],
  };
}

function usesTool(event: AgentEvent): boolean {
  if (event.type === 'item') return !['text', 'reasoning', 'notice'].includes(event.item.kind);
  return event.type === 'request';
}

function decisionOn({ content, askedByRule }: RaisedRequest, { tools }: SideCall): Decision {
  const readsWeb = content.kind === 'tool' && content.onlyReadsWeb && content.extras.length === 0;
  return readsWeb && !askedByRule && tools === 'reading-and-web'
    ? { type: 'approve' }
    : { type: 'deny', reason: 'You may only read files here.' };
}
