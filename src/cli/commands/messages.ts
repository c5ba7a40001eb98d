import { Argument, type Command } from 'commander';
import type { Source } from '../../api/source.ts';
import { messageJson } from '../../client/json.ts';
import { byPrefix } from '../../client/lookup.ts';
import { recordOf, until } from '../../client/until.ts';
import type { Message } from '../../model/message.ts';
import { Problem } from '../../model/problem.ts';
import { readUploads } from '../../system/uploads.ts';
import {
  define,
  defineGroup,
  printing,
  readText,
  repeatable,
  untilStarted,
  withSession,
} from '../core/command.ts';
import type { Printout } from '../core/output.ts';
import { table } from '../core/table.ts';

export function addMessages(program: Command): void {
  define(program, {
    usage: 'send <session> <text...>',
    summary: 'send a message: as a steer if a turn is running, else as a new turn',
    example: 'reeve send fix-login "Then add a changelog entry" --follow-up',
  })
    .option('--follow-up', 'wait for a turn of its own')
    .option('--effort <level>', 'think this hard for this message only, in a turn of its own')
    .option('--image <file>', 'attach an image (repeatable)', repeatable)
    .action(printing(send));

  const subcommand = defineGroup(
    program,
    'queue',
    'list and change the messages that have not gone out',
    'ls fix-login',
  );

  subcommand('ls <session>', 'list them, in the order in which they go out', 'ls fix-login').action(
    printing((name: string) => withSession(name, async (_, { outbox }) => outboxPrintout(outbox))),
  );
  subcommand(
    'edit <session> <message> <text...>',
    'replace its text',
    'edit fix-login 3fa "Add a test"',
  ).action(
    printing(async (name: string, id: string, words: string[]) => {
      const text = await readText(words);
      return change(name, id, (source, target) => source.call('message/edit', { ...target, text }));
    }),
  );
  subcommand('move <session> <message>', 'move it one place', 'move fix-login 3fa up')
    .addArgument(new Argument('<direction>').choices(['up', 'down']))
    .action(
      printing((name: string, id: string, direction: 'up' | 'down') =>
        change(name, id, (source, target) => source.call('message/move', { ...target, direction })),
      ),
    );
  const plainChanges = [
    ['rm', 'message/remove', 'remove it'],
    ['steer', 'message/promote', 'send it now, as a steer'],
    ['release', 'message/release', 'queue a held, failed or uncertain message again'],
  ] as const;
  for (const [word, method, summary] of plainChanges) {
    subcommand(`${word} <session> <message>`, summary, `${word} fix-login 3fa`).action(
      printing((name: string, id: string) =>
        change(name, id, (source, target) => source.call(method, target)),
      ),
    );
  }
}

async function send(
  name: string,
  words: string[],
  { followUp, effort, image = [] }: { followUp?: boolean; effort?: string; image?: string[] },
): Promise<Printout> {
  const text = await readText(words);
  const images = await readUploads(image);
  return withSession(name, async (source, { session }) => {
    const { id } = await source.call('message/send', {
      session: session.id,
      text,
      images,
      effort,
      mode: followUp ? 'follow-up' : 'steer',
    });
    await untilStarted(source, session.id);
    // Only the agent can say whether it has that effort.
    if (effort)
      await until(
        source,
        session.id,
        ({ session }) => session.applied?.confirmed !== false || session.link !== 'open',
      );
    const messages = await source.call('message/list', { session: session.id });
    const message = messages.find((candidate) => candidate.id === id);
    if (!message)
      throw new Problem('conflict', 'The message was removed from another client. Send it again.');
    if (effort && message.delivery === 'failed')
      throw new Problem(
        'failed',
        `${message.note} \`reeve queue rm ${session.id} ${id}\` removes the message.`,
      );
    if (message.delivery === 'held') {
      throw new Problem(
        'failed',
        `${message.note} Your text is kept: \`reeve resume ${session.id}\` sends it.`,
      );
    }
    const verb =
      message.delivery === 'queued' ? 'Queued for' : message.mode === 'steer' ? 'Steering' : 'Sent to';
    return { json: messageJson(message), text: `${verb} ${session.name} (message ${id}).` };
  });
}

function change(
  name: string,
  prefix: string,
  call: (source: Source, target: { session: string; message: string }) => Promise<unknown>,
): Promise<Printout> {
  return withSession(name, async (source, { session, outbox }) => {
    const message = byPrefix(outbox, prefix, 'message', ({ id }) => id);
    if (!message) {
      throw new Problem(
        'not-found',
        `No message "${prefix}" is waiting. \`reeve queue ls ${session.id}\` lists them.`,
      );
    }
    await call(source, { session: session.id, message: message.id });
    return outboxPrintout(recordOf(source, session.id).outbox);
  });
}

function outboxPrintout(outbox: Message[]): Printout {
  return { json: outbox.map(messageJson), text: outboxText(outbox) || 'No message is waiting.' };
}

export function outboxText(outbox: Message[]): string {
  return table(
    outbox.map(({ id, mode, effort, delivery, text, note }) => [
      id,
      effort ? `${mode}, ${effort} effort` : mode,
      delivery,
      note ? `${text} (${note})` : text,
    ]),
  );
}
