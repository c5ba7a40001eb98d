/** The lines of a stored conversation, and which of them are the person's own words. */
import { z } from 'zod';

const Content = z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]);
const Origin = z.object({ kind: z.string() }).optional();

export const Entry = z.object({
  type: z.string(),
  uuid: z.string(),
  subtype: z.string().optional(),
  cwd: z.string().optional(),
  isSidechain: z.boolean().optional(),
  isMeta: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  isApiErrorMessage: z.boolean().optional(),
  origin: Origin,
  requestedModel: z.string().optional(),
  message: z.object({ content: Content, model: z.string().optional() }).optional(),
  attachment: z
    .object({
      type: z.string(),
      prompt: Content.optional(),
      commandMode: z.string().optional(),
      isMeta: z.boolean().optional(),
      origin: Origin,
    })
    .optional(),
  toolUseResult: z.unknown().optional(),
});
export type Entry = z.infer<typeof Entry>;

/** In place of a model, on what Claude Code says itself. */
export const SYNTHETIC = '<synthetic>';

/** What Claude Code writes in the person's name. */
const INTERNAL =
  /^\s*(\[Request interrupted by user|<(local-command-\w+|bash-std\w+|task-notification|system-reminder|ide_\w+)>)/;

/** Empty for any other entry. A steer is stored as an attachment. */
export function wordsOf(entry: Entry): string {
  const { type, message, attachment } = entry;
  const isSteer = attachment?.type === 'queued_command' && (attachment.commandMode ?? 'prompt') === 'prompt';
  const { isMeta, origin } = isSteer ? attachment : entry;
  const content = isSteer ? attachment.prompt : type === 'user' ? message?.content : undefined;
  if (!content || isMeta || entry.isCompactSummary || (origin && origin.kind !== 'human')) return '';
  return textsOf(content)
    .filter((text) => !INTERNAL.test(text))
    .map(asTyped)
    .join('\n');
}

export function textsOf(content: z.infer<typeof Content>): string[] {
  if (typeof content === 'string') return [content];
  return content.flatMap(({ type, text }) => (type === 'image' ? '[image]' : (text ?? [])));
}

function asTyped(text: string): string {
  const inside = (tag: string) => new RegExp(`<${tag}>(.*?)</${tag}>`, 's').exec(text)?.[1] ?? '';
  if (text.startsWith('<bash-input>')) return `!${inside('bash-input')}`;
  if (!/^<command-(name|message)>/.test(text)) return text;
  return `${inside('command-name')} ${inside('command-args')}`.trim();
}
