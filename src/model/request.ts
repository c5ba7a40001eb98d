import { z } from 'zod';
import { describeFiles, FileChange } from './file-change.ts';
import { Id, Time } from './marks.ts';

export const Question = z.object({
  id: z.string(),
  text: z.string(),
  options: z.array(
    z.object({
      label: z.string(),
      description: z.string(),
      /** What choosing it would give, such as a mock-up or a piece of code. */
      preview: z.string().optional(),
    }),
  ),
  /** What may be typed instead of picking an option. */
  typed: z.enum(['nothing', 'text', 'number', 'integer']),
  multiple: z.boolean(),
  optional: z.boolean(),
  /** The answer is hidden as it is typed, and never stored. */
  secret: z.boolean(),
});
export type Question = z.infer<typeof Question>;

const common = z.object({
  /** Why the agent asks, in its own words. */
  reason: z.string().nullable(),
  /** What else comes with it, a line each: further permissions, and fields that Reeve does not know. */
  extras: z.array(z.string()),
});

/** A request as an adapter reports it. Show its text through `reveal`. */
export const RequestContent = z.discriminatedUnion('kind', [
  common.extend({
    kind: z.literal('command'),
    command: z.string(),
    cwd: z.string(),
    /** In a sandboxed session: whether it would run `inside` the sandbox, or asks to run `outside`. */
    sandbox: z.enum(['inside', 'outside']).optional(),
  }),
  /** A confined command waits to reach this host. */
  common.extend({ kind: z.literal('domain'), domain: z.string() }),
  common.extend({ kind: z.literal('edit'), files: z.array(FileChange) }),
  /** `onlyReadsWeb` marks an agent's own tools for fetching and searching, which `--network` allows. */
  common.extend({
    kind: z.literal('tool'),
    tool: z.string(),
    input: z.string(),
    onlyReadsWeb: z.boolean().optional(),
    /** It runs a command, and Reeve cannot tell which. */
    hidesCommand: z.boolean().optional(),
  }),
  common.extend({ kind: z.literal('permission'), permissions: z.array(z.string()) }),
  common.extend({ kind: z.literal('question'), questions: z.array(Question) }),
  common.extend({ kind: z.literal('form'), title: z.string(), questions: z.array(Question) }),
  common.extend({ kind: z.literal('plan'), plan: z.string() }),
  /** Can only be denied. */
  common.extend({ kind: z.literal('unknown'), method: z.string(), raw: z.string() }),
]);
export type RequestContent = z.infer<typeof RequestContent>;

/** The grant that came nearest to covering a request, and why it did not. Not yet cleaned. */
export const WhyAsked = z.object({
  grant: Id,
  text: z.string(),
  /** The grant has a model pick the answer. */
  pick: z.enum(['under-way', 'not-used']).optional(),
});
export type WhyAsked = z.infer<typeof WhyAsked>;

export const Request = z.intersection(
  RequestContent,
  z.object({
    id: Id,
    session: Id,
    /** The adapter's name for it, which stays the same when the agent repeats it after a reconnect. */
    key: z.string(),
    /** The name of the sub-agent that raised it. */
    subagent: z.string().nullable(),
    /** False for a question or a plan that the agent does not wait for. Its answer goes out as a message. */
    blocking: z.boolean(),
    /** The item that it holds up. */
    item: z.string().optional(),
    /** The agent would have gone ahead, and asks only so that the deny grants see it. */
    withinMode: z.boolean().optional(),
    /** An `ask` rule in the agent's settings calls for it, so no mode approves it. */
    askedByRule: z.boolean().optional(),
    /** The agent can run this one only as it is. */
    isFixed: z.boolean().optional(),
    whyAsked: WhyAsked.optional(),
    /** Completes "this command …", if it looks as if it destroys or publishes. A hint, not a guard. */
    danger: z.string().optional(),
    summary: z.string(),
    /** Of the content. A decision that carries another digest does nothing. */
    digest: z.string(),
    openedAt: Time,
  }),
);
export type Request = z.infer<typeof Request>;

/** Empty for the kinds that are approved rather than answered. */
export function questionsOf(content: RequestContent): Question[] {
  return content.kind === 'question' || content.kind === 'form' ? content.questions : [];
}

export function canBeApproved(content: RequestContent): boolean {
  return content.kind !== 'unknown' && questionsOf(content).length === 0;
}

const SUMMARY_LENGTH = 200;

/** Completes "the session …" in one line. */
export function summarize(content: RequestContent, cwd: string): string {
  const phrase = phraseFor(content, cwd).trim();
  const [line = ''] = phrase.slice(0, SUMMARY_LENGTH).split('\n');
  return line.length < phrase.length ? `${line} …` : line;
}

function phraseFor(content: RequestContent, cwd: string): string {
  switch (content.kind) {
    case 'command':
      return `wants to ${content.sandbox === 'outside' ? 'leave the sandbox to ' : ''}run ${content.command.trimStart()}`;
    case 'domain':
      return `wants to reach ${content.domain}`;
    case 'edit': {
      const files = describeFiles(content.files);
      return `wants to edit ${files.startsWith(`${cwd}/`) ? files.slice(cwd.length + 1) : files}`;
    }
    case 'tool':
      return `wants to use ${content.tool}`;
    case 'permission':
      return `wants permission: ${content.permissions.join('; ')}`;
    case 'question':
      return `asks: ${content.questions[0]?.text ?? ''}`;
    case 'form':
      return `asks: ${content.title}`;
    case 'plan':
      return 'proposes a plan';
    case 'unknown':
      return `sent a request that Reeve does not know: ${content.method}`;
  }
}
