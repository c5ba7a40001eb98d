/** Someone who sends and decides without pause, and remembers what Reeve acknowledged. */
import type { Source } from '../../src/api/source.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import { Problem } from '../../src/model/problem.ts';
import type { Request } from '../../src/model/request.ts';
import type { Random } from '../rig/random.ts';
import { commandIn, type Evidence } from './evidence.ts';

/** More would only pile up behind an agent that is still starting. */
const MOST_WAITING = 2;

export interface Verdict {
  command: string;
  request: Request;
  type: 'approve' | 'deny';
  /** `unknown` if the call was cut off, and may or may not have taken effect. */
  reply: 'acknowledged' | 'refused' | 'unknown';
}

/** The sessions that are sent to and decided for are named after their agents. The others are the shop's. */
export function isTalker({ session }: SessionRecord): boolean {
  return session.name === session.agent;
}

export class Person {
  readonly acknowledgedMessages: string[] = [];
  readonly verdicts: Verdict[] = [];

  constructor(
    private readonly source: Source,
    private readonly evidence: Evidence,
    private readonly random: Random,
  ) {}

  get records(): SessionRecord[] {
    return this.source.state.overview?.records.filter(isTalker) ?? [];
  }

  act(): Promise<unknown> {
    return this.actOn(this.random.pick(this.records), this.random.below(2) === 0 ? MOST_WAITING : 0);
  }

  actEverywhere(): Promise<unknown> {
    return Promise.all(this.records.map((record) => this.actOn(record, MOST_WAITING + 1)));
  }

  async send(session: string): Promise<void> {
    const text = this.evidence.newMessage();
    const mode = this.random.pick(['steer', 'follow-up'] as const);
    const reply = await replyTo(this.source.call('message/send', { session, text, mode }));
    if (reply === 'acknowledged') this.acknowledgedMessages.push(text);
  }

  /** Decides what is open and releases what is held. An uncertain message is left as it is. */
  async attend({ session, outbox, requests }: SessionRecord): Promise<void> {
    // Two decisions race for each request, as from two terminals.
    const racing = requests.flatMap((request) => [this.decide(request), this.decide(request)]);
    const isStuck = session.state === 'failed' || outbox.some(({ delivery }) => delivery === 'held');
    if (isStuck) await replyTo(this.source.call('session/resume', { session: session.id }));
    await Promise.all(racing);
  }

  private actOn(record: SessionRecord, mostWaiting: number): Promise<unknown> {
    const waiting = record.outbox.filter(({ delivery }) => delivery === 'queued');
    return Promise.all([this.attend(record), waiting.length < mostWaiting && this.send(record.session.id)]);
  }

  private async decide(request: Request): Promise<void> {
    const command = request.kind === 'command' && commandIn(request.command);
    if (!command) throw new Error(`The model never asked for this: ${JSON.stringify(request)}`);
    const type = this.random.below(5) === 0 ? 'deny' : 'approve';
    const verdict: Verdict = { command, request, type, reply: 'unknown' };
    this.verdicts.push(verdict);
    const params = { request: request.id, digest: request.digest, decision: { type } } as const;
    verdict.reply = await replyTo(this.source.call('request/decide', params));
  }
}

async function replyTo(call: Promise<unknown>): Promise<Verdict['reply']> {
  try {
    await call;
    return 'acknowledged';
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return error.code === 'conflict' || error.code === 'not-found' ? 'refused' : 'unknown';
  }
}
