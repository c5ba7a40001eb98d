/** A fake agent's side of one session. What it keeps is the truth, to which Reeve's records are held. */
import { type AgentEvent, type RaisedRequest, Refusal, type TurnOutcome } from '../../src/agents/contract.ts';
import type { BackgroundTask } from '../../src/model/background.ts';
import type { Decision } from '../../src/model/decision.ts';
import type { ItemContent } from '../../src/model/item.ts';
import type { RequestContent } from '../../src/model/request.ts';
import type { Random } from '../rig/random.ts';

export const COMMANDS = ['ls', 'make'];
const NEVER_GRANTED = ['ls; rm -r src', 'make $(evil)', 'ls > file'];
const QUESTION = {
  id: 'q',
  text: 'Which one?',
  options: [],
  typed: 'text' as const,
  multiple: false,
  optional: false,
  secret: false,
};

export class Conversation {
  /** The ids of the messages that reached the model, once for each time. */
  readonly read: string[] = [];
  /** Accepted, and not read yet. */
  unread: string[] = [];
  readonly raised = new Map<string, RaisedRequest>();
  readonly waiting = new Map<string, RaisedRequest>();
  readonly answers = new Map<string, Decision>();
  /** The commands that it has run, and its edits. */
  readonly deeds: ItemContent[] = [];
  readonly failedServers: string[] = [];
  background: BackgroundTask[] = [];
  turn: { isCut: boolean } | null = null;
  lastOutcome: TurnOutcome | null = null;
  private items = 0;

  constructor(
    readonly id: string,
    private readonly cwd: string,
    private readonly random: Random,
    private readonly say: (event: AgentEvent) => void,
    private readonly onRead = () => {},
  ) {}

  send(message: string): void {
    this.unread.push(message);
    this.startTurn();
  }

  steer(message: string): void {
    if (this.turn) this.unread.push(message);
    else this.say({ type: 'undelivered', message, cause: 'missed' });
  }

  compact(): void {
    if (this.turn) throw new Refusal('A turn is running.');
    this.startTurn();
  }

  /** Only acknowledged here: the turn ends at some later move. */
  interrupt(): void {
    if (this.turn) this.turn.isCut = true;
    else this.withdrawAll();
  }

  answer(key: string, decision: Decision): void {
    if (!this.waiting.has(key)) return;
    this.answers.set(key, decision);
    this.withdraw(key);
  }

  raise(request: RaisedRequest): void {
    this.raised.set(request.key, request);
    if (request.blocking) this.waiting.set(request.key, request);
    this.say({ type: 'request', request });
  }

  report(item: ItemContent): void {
    this.deeds.push(item);
    this.say({ type: 'item', item });
  }

  failToLoad(server: string): void {
    this.failedServers.push(server);
    this.say({ type: 'mcp-failed', server, cause: '' });
  }

  leaveRunning(tasks: BackgroundTask[]): void {
    this.background = tasks;
    this.say({ type: 'background', tasks });
  }

  halt(): void {
    if (this.background.length > 0) this.leaveRunning([]);
    this.withdrawAll();
    if (this.turn) this.endTurn({ status: 'interrupted' });
  }

  move(): void {
    const { random } = this;
    random.act([
      [10, () => this.work()],
      [this.turn ? 6 : 0.5, () => this.ask()],
      [0.7, () => this.withdraw(random.pick([...this.waiting.keys()]))],
      [0.5, () => this.startTurn()],
      [0.7, () => this.turn && this.fail()],
      [2, () => this.repeatItself()],
    ]);
  }

  /** The next thing that a well-behaved agent would do. Returns whether there was one. */
  work(): boolean {
    if (!this.turn) return false;
    if (this.turn.isCut) this.halt();
    else if (this.unread.length > 0 && this.random.chance(0.9)) this.readNext();
    else if ([...this.waiting.values()].some(({ subagent }) => !subagent)) return this.unread.length > 0;
    else this.complete();
    return true;
  }

  private startTurn(): void {
    if (this.turn) return;
    this.turn = { isCut: false };
    this.say({ type: 'turn-started' });
  }

  readNext(): void {
    for (const message of this.unread.splice(0, 1)) {
      this.read.push(message);
      this.onRead();
      this.say({ type: 'delivered', message });
    }
  }

  complete(): void {
    const text = `GOAL: ${this.random.pick(['continue', 'continue', 'continue', 'done', 'blocked: help'])}`;
    const id = `item${++this.items}`;
    this.say({ type: 'item', item: { kind: 'text', id, subagent: null, status: 'done', text } });
    this.endTurn({ status: 'completed' });
  }

  private fail(): void {
    this.withdrawAll();
    this.endTurn({ status: 'failed', reason: 'The model failed.', needsRestart: this.random.chance(0.3) });
  }

  private endTurn(outcome: TurnOutcome): void {
    const cause = outcome.status === 'completed' ? 'missed' : 'dropped';
    for (const message of this.unread.splice(0)) this.say({ type: 'undelivered', message, cause });
    this.turn = null;
    this.lastOutcome = outcome;
    this.say({ type: 'turn-ended', outcome });
  }

  private ask(): void {
    const content = this.somethingToAsk();
    this.raise({
      key: `${this.id}-k${this.raised.size}`,
      content,
      subagent: !this.turn || this.random.chance(0.2) ? 'helper' : null,
      blocking: content.kind !== 'question' || this.random.chance(0.5),
    });
  }

  private somethingToAsk(): RequestContent {
    const { random, cwd } = this;
    const common = { reason: null, extras: random.chance(0.1) ? ['an unknown field'] : [] };
    if (random.chance(0.15)) return { ...common, kind: 'question', questions: [QUESTION] };
    if (random.chance(0.1)) return { ...common, kind: 'unknown', method: 'new/thing', raw: '{}' };
    const command = random.pick(random.chance(0.85) ? COMMANDS : NEVER_GRANTED) ?? '';
    return { ...common, kind: 'command', command, cwd };
  }

  private withdraw(key: string | undefined): void {
    if (key && this.waiting.delete(key)) this.say({ type: 'request-closed', key });
  }

  private withdrawAll(): void {
    for (const key of this.waiting.keys()) this.withdraw(key);
  }

  /** Says again something that is still true, however long ago it was first said. */
  private repeatItself(): void {
    const truths = [...this.raised.values()].map((request): AgentEvent => {
      const isOver = request.blocking && !this.waiting.has(request.key);
      return isOver ? { type: 'request-closed', key: request.key } : { type: 'request', request };
    });
    for (const message of this.read) truths.push({ type: 'delivered', message });
    if (this.turn) truths.push({ type: 'turn-started' });
    else if (this.lastOutcome) truths.push({ type: 'turn-ended', outcome: this.lastOutcome });
    const truth = this.random.pick(truths);
    if (truth) this.say(truth);
  }
}
