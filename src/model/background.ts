import { z } from 'zod';
import { describeFew, formatClock } from './format.ts';
import { Time } from './marks.ts';

/** What an agent has left running or has scheduled. It outlasts turns, and ends with the agent. */
export const BackgroundTask = z.object({
  /** The agent's own name for it, unique in its session. */
  id: z.string(),
  kind: z.enum(['command', 'wake-up']),
  /** The command line, or what the agent will be told. Not yet cleaned. */
  text: z.string(),
  /** When a wake-up fires next. */
  at: Time.optional(),
  repeats: z.boolean().optional(),
});
export type BackgroundTask = z.infer<typeof BackgroundTask>;

const TEXT_LENGTH = 80;

/** `npm run dev`, or `a wake-up (Check the deploy)`. Not yet cleaned. */
export function describeTasks(tasks: BackgroundTask[]): string {
  return describeFew(
    tasks.map(({ kind, text }) => {
      const [line = ''] = text.trim().slice(0, TEXT_LENGTH).split('\n');
      const short = line.length < text.trim().length ? `${line}…` : line;
      return kind === 'command' ? `\`${short}\`` : `a wake-up (${short})`;
    }),
  );
}

/** `running`, `wakes 14:05` or `wakes 14:05, repeating`. */
export function describeWhen({ kind, at, repeats }: BackgroundTask, now: number): string {
  if (kind === 'command') return 'running';
  return `wakes ${at === undefined ? 'later' : formatClock(at, now)}${repeats ? ', repeating' : ''}`;
}

/** For a session's row: `wakes 14:05, 2 in background`. Empty if there is none. */
export function summarizeTasks(tasks: BackgroundTask[], now: number): string {
  const commands = tasks.filter(({ kind }) => kind === 'command').length;
  const [next] = tasks
    .filter(({ kind }) => kind === 'wake-up')
    .sort((a, b) => (a.at ?? Number.MAX_VALUE) - (b.at ?? Number.MAX_VALUE));
  return [next && describeWhen({ ...next, repeats: false }, now), commands > 0 && `${commands} in background`]
    .filter(Boolean)
    .join(', ');
}
