import { type Command, Option } from 'commander';
import type { Source } from '../../api/source.ts';
import { sessionJson } from '../../client/json.ts';
import { recordOf, until } from '../../client/until.ts';
import { busyWith } from '../../model/busy.ts';
import { plural } from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { describeSuspension } from '../../model/suspension.ts';
import { DISCARDED_DAYS, describeLeftover } from '../../model/work.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { define, printing, untilStarted, withSession } from '../core/command.ts';
import { chosenHost, withSupervisor } from '../core/machine.ts';
import { EXIT, type Printout } from '../core/output.ts';
import { forSessions, type SessionCommand } from '../core/several.ts';

const INTERRUPT_WAIT_MS = 20_000;
const CHECKPOINT_WAIT_MS = 3000;

export function addControls(program: Command): void {
  function control(name: string, summary: string, run: SessionCommand) {
    define(program, {
      usage: `${name} <session...>`,
      summary,
      example: `reeve ${name} fix-login cart`,
    }).action(printing((names: string[]) => forSessions(names, run)));
  }

  control(
    'interrupt',
    'stop the running turn, its commands, sub-agents and wake-ups, and hold the queue',
    interrupt,
  );

  control('compact', 'compact the context at the next idle moment', async (source, { session }) => {
    await source.call('session/compact', { session: session.id });
    await untilStarted(source, session.id);
    const when = busyWith(recordOf(source, session.id), 'queued-compaction') ? ' when its turn ends' : '';
    return report(source, session.id, `Compacting ${session.name}${when}.`);
  });

  control(
    'stop',
    'interrupt a session and let go of its agent; it can be resumed',
    async (source, { session }) => {
      await source.call('session/stop', { session: session.id });
      await untilCheckpointTaken(source, session.id);
      return report(source, session.id, `Stopped ${session.name}.`);
    },
  );

  define(program, {
    usage: 'resume [session...]',
    summary: 'start a stopped or failed session again, and release held messages',
    example: 'reeve resume fix-login',
  })
    .option('--env', "give it this shell's variables in place of its own")
    .addOption(
      new Option('--all', 'take up all the work that `daemon stop` or a reboot paused').conflicts('env'),
    )
    .action(printing(resume));

  control('retry', 'take up the work of a failed session again', async (source, { session }) => {
    await source.call('session/retry', { session: session.id });
    await untilStarted(source, session.id);
    return report(source, session.id, `Retrying ${session.name}.`);
  });

  define(program, {
    usage: 'rm <session...>',
    summary: 'stop a session and forget its transcript; its worktree goes only if all of it is merged',
    example: 'reeve rm fix-login cart',
  })
    .option(
      '--discard',
      `remove its worktree all the same; the work can be restored for ${DISCARDED_DAYS} days`,
    )
    .action(printing(remove));

  define(program, {
    usage: 'rename <session> <name>',
    summary: 'rename a session',
    example: 'reeve rename 3fa fix-login',
  }).action(
    printing((typed: string, name: string) =>
      withSession(typed, async (source, { session }) => {
        await source.call('session/rename', { session: session.id, name });
        return report(source, session.id, `Renamed ${session.name} to ${name}.`);
      }),
    ),
  );
}

function remove(names: string[], { discard }: { discard?: boolean }): Promise<Printout> {
  const removeOne: SessionCommand = async (source, { session }) => {
    const { worktree } = await source.call('session/remove', { session: session.id, discard });
    const json = { ...sessionJson({ ...session, state: 'stopped' }), worktree: worktree ?? null };
    const untouched =
      discard && !session.worktree ? ' It had no worktree, so its files stay as they are.' : '';
    const rest = worktree ? ` ${revealLine(describeLeftover(worktree, hostOf(session.id)))}` : untouched;
    const isRefused = discard && worktree?.keptBecause;
    return { json, text: `Removed ${session.name}.${rest}`, exitCode: isRefused ? EXIT.failed : undefined };
  };
  // Sessions may share a worktree, which goes only with the last of them.
  return forSessions(names, removeOne, { inTurn: true });
}

async function resume(names: string[], { env, all }: { env?: boolean; all?: boolean }): Promise<Printout> {
  if (all && names.length === 0) return resumeAll();
  if (all || names.length === 0) throw new Problem('usage', 'Name one session, or give --all.');
  return forSessions(names, async (source, { session }) => {
    await source.call('session/resume', { session: session.id, replaceEnvironment: env });
    const { goal } = await untilStarted(source, session.id);
    const andVariables = env ? ", with this shell's variables" : '';
    const cure = goal?.pausedWithAll ? 'unpause' : `goal resume ${session.id}`;
    const butGoal = goal?.state === 'paused' ? ` Its goal stays paused until \`reeve ${cure}\`.` : '';
    return report(source, session.id, `Resumed ${session.name}${andVariables}.${butGoal}`);
  });
}

function resumeAll(): Promise<Printout> {
  return withSupervisor(async (source) => {
    const resumed = await source.call('session/resume-all', {});
    const outcomes = await Promise.all(
      resumed.map(async ({ id, name, work, trouble }) => {
        const failure = trouble ?? (await untilStarted(source, id).then(() => undefined, describeError));
        if (failure) return { failed: true, line: `${name} does not go on. ${failure}` };
        const record = recordOf(source, id);
        const obstacle = obstacleIn(record);
        return {
          failed: false,
          line: `Resumed ${name}: ${work}.${obstacle ? ` It waits for you: ${obstacle}` : ''}`,
        };
      }),
    );
    return {
      json: resumed.map(({ id }) => sessionJson(recordOf(source, id).session)),
      text:
        outcomes.map(({ line }) => cleanLine(line)).join('\n') ||
        `Nothing is paused by a stop of the supervisor on ${chosenHost() ?? 'this machine'}.`,
      exitCode: outcomes.some(({ failed }) => failed) ? EXIT.failed : EXIT.done,
    };
  });
}

function obstacleIn({ session: { goal, id }, outbox, requests }: SessionRecord): string | null {
  if (requests.length > 0) return '`reeve inbox` has its request.';
  if (outbox.some(({ delivery }) => delivery === 'uncertain'))
    return `A message may or may not have arrived. \`reeve queue ls ${id}\` shows it.`;
  return goal?.state === 'paused' || goal?.state === 'needs-you' ? goal.reason : null;
}

async function interrupt(source: Source, { session: before }: SessionRecord): Promise<Printout> {
  const { id, name } = before;
  await source.call('session/interrupt', { session: id });
  const hasStopped = (record: SessionRecord) =>
    record.session.turn?.phase !== 'interrupting' && !busyWith(record, 'subagents', 'blocking-request');
  const isKnown = (record: SessionRecord) => hasStopped(record) || Boolean(record.session.suspended);
  const after = await until(source, id, isKnown, INTERRUPT_WAIT_MS);
  if (after?.session.suspended) {
    const text = `${describeSuspension(before.agent, after.session.suspended)} It then gets the interrupt.`;
    return { ...report(source, id, text), exitCode: EXIT.timedOut };
  }
  if (!after) {
    const text = `${name} has not confirmed the interrupt yet. \`reeve stop ${id}\` ends the session.`;
    return { ...report(source, id, text), exitCode: EXIT.timedOut };
  }
  await untilCheckpointTaken(source, id);
  const wasAtWork = before.state === 'working' || before.state === 'needs-you' || before.state === 'starting';
  return report(
    source,
    id,
    wasAtWork
      ? `Interrupted ${name}.`
      : `No turn was running in ${name}. Any commands that it had left running are ended, and so are its wake-ups.`,
  );
}

/** Or else the person's next edit would pass for the turn's. */
async function untilCheckpointTaken(source: Source, id: string): Promise<void> {
  await until(source, id, (record) => !busyWith(record, 'checkpoint'), CHECKPOINT_WAIT_MS);
}

function report(source: Source, id: string, text: string): Printout {
  const { session, outbox } = recordOf(source, id);
  const held = outbox.filter(({ delivery }) => delivery === 'held').length;
  const reminder = held > 0 ? ` ${plural(held, 'message')} held until \`reeve resume ${id}\`.` : '';
  return { json: sessionJson(session), text: text + reminder };
}
