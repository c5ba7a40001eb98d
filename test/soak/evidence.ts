/** What really happened, from outside Reeve: what the model was told, and what commands appended to a file. */
import type { ModelCall, Scene } from '../../src/demo/model/script.ts';
import type { World } from '../rig/world.ts';

const FILE = 'ran';
const MESSAGE = /note-\d+-/g;
const COMMAND = /deed-\d+-/;

export const messageIn = (text: string) => text.match(MESSAGE)?.[0];
export const commandIn = (text: string) => COMMAND.exec(text)?.[0];

export class Evidence {
  /** How often each message has newly appeared in the history of a conversation. */
  private readonly arrivals = new Map<string, number>();
  private readonly histories = new Map<string, string[]>();
  /** When the model asked for each command. */
  readonly issuedAt = new Map<string, number>();
  private messages = 0;

  constructor(
    private readonly world: World,
    private readonly scenes: Record<string, Scene>,
  ) {}

  /** A text that has never been used. The model answers it with a command that has never been used either. */
  newMessage(): string {
    const text = `note-${++this.messages}-`;
    const words = { say: 'The token ends before the redirect does.', wordsPerSecond: 60 };
    this.scenes[text] = [() => [words, { run: this.newCommand(), because: 'It is needed' }], [words]];
    return text;
  }

  timesHeard(message: string): number {
    for (const call of this.world.calls.splice(0)) this.hear(call);
    return this.arrivals.get(message) ?? 0;
  }

  /** One entry for each time that a command ran. */
  ran(): string[] {
    return this.world.file(FILE)?.split('\n').filter(Boolean) ?? [];
  }

  private newCommand(): string {
    const name = `deed-${this.issuedAt.size + 1}-`;
    this.issuedAt.set(name, performance.now());
    return `echo ${name} >> ${FILE}`;
  }

  private hear({ purpose, conversation, messages }: ModelCall): void {
    if (purpose !== 'turn') return;
    const history = messages.join('\n').match(MESSAGE) ?? [];
    const known = this.histories.get(conversation) ?? [];
    for (const message of history) {
      const index = known.indexOf(message);
      if (index >= 0) known.splice(index, 1);
      else this.arrivals.set(message, (this.arrivals.get(message) ?? 0) + 1);
    }
    this.histories.set(conversation, history);
  }
}
