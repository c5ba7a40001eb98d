/**
 * The model's side of the stories, and its record. It has no scene to lose its place in: it finds its job in the
 * conversation, and does the first step whose result it has not seen.
 */
import type { Act, ModelCall } from '../../../src/demo/model/script.ts';
import type { World } from '../../rig/world.ts';

const JOB = /job-\d+-/g;
/** A run whose turn was cut quotes its prompt after these words. */
const REMINDER = 'go on with this:\n\n';
/** What must reach a model once: a job's prompt, and a child's result. */
const ONCE = new RegExp(`(${REMINDER})?Do job-\\d+-|Your child \\w+ `, 'g');

export interface Step {
  act: Act;
  /** In a tool's result. */
  sign: RegExp;
}

export class Job {
  readonly name: string;
  readonly prompt: string;
  /** For a task or a child. Unlike its name, it may show in other conversations. */
  readonly id: string;
  readonly file: string;
  steps: Step[];
  onCall = (_call: ModelCall) => {};
  /** The model has seen the results of all steps. */
  isFinished = false;

  constructor(readonly number: number) {
    this.name = `job-${number}-`;
    this.prompt = `Do ${this.name}`;
    this.id = `t${number}`;
    this.file = `work-${number}`;
    this.steps = [this.running(`echo ${this.name} > ${this.file}`)];
  }

  running(command: string): Step {
    return {
      act: { run: `${command} && echo did-${this.number}-` },
      sign: new RegExp(`did-${this.number}-`),
    };
  }
}

export class Jobs {
  private readonly byName = new Map<string, Job>();
  /** Each message that has newly appeared in a conversation, by the words that it is known by. */
  private readonly arrivals = new Map<string, string[]>();
  private readonly histories = new Map<string, Map<string, number>>();

  constructor(world: World) {
    world.improvise = () => this.reply(world.calls[world.calls.length - 1]);
  }

  add(): Job {
    const job = new Job(this.byName.size + 1);
    this.byName.set(job.name, job);
    return job;
  }

  /** A reminder counts only where the agent has lost the prompt itself. */
  promptsHeard({ prompt }: Job): string[] {
    return this.arrivals.get(prompt) ?? this.arrivals.get(REMINDER + prompt)?.slice(0, 1) ?? [];
  }

  resultsHeard({ id }: Job): string[] {
    return this.arrivals.get(`Your child ${id} `) ?? [];
  }

  hasHeard(text: string): boolean {
    return text.match(ONCE)?.some((words) => this.arrivals.has(words)) ?? false;
  }

  private reply(call: ModelCall): Act[] {
    const job = this.byName.get(call.messages.join('\n').match(JOB)?.at(-1) ?? '');
    if (!job || call.purpose !== 'turn') return [{ say: 'OK' }];
    this.hear(call);
    job.onCall(call);
    const next = job.steps.find(({ sign }) => !call.toolResults.some((result) => sign.test(result)));
    job.isFinished ||= !next;
    return [next?.act ?? { say: 'That is done.' }];
  }

  private hear({ conversation, messages }: ModelCall): void {
    const known = this.histories.get(conversation) ?? new Map<string, number>();
    const counts = new Map<string, number>();
    for (const message of messages) {
      for (const { 0: words, index } of message.matchAll(ONCE)) {
        const count = (counts.get(words) ?? 0) + 1;
        counts.set(words, count);
        if (count > (known.get(words) ?? 0))
          this.arrivals.set(words, [...(this.arrivals.get(words) ?? []), message.slice(index)]);
      }
    }
    this.histories.set(conversation, counts);
  }
}
