import type { Command } from 'commander';
import { sessionJson } from '../../client/json.ts';
import { recordOf } from '../../client/until.ts';
import { describeUndelivered } from '../../model/archive.ts';
import { define, printing } from '../core/command.ts';
import { forSessions, type SessionCommand } from '../core/several.ts';

export function addArchive(program: Command): void {
  define(program, {
    usage: 'archive <session...>',
    summary: 'put sessions out of sight, whole and searchable; a message brings one back',
    example: 'reeve archive fix-login cart',
  }).action(printing((names: string[]) => forSessions(names, archive)));

  define(program, {
    usage: 'unarchive <session...>',
    summary: 'bring sessions back from the archive, which `ls --archived` lists',
    example: 'reeve unarchive fix-login',
  }).action(printing((names: string[]) => forSessions(names, unarchive)));
}

const archive: SessionCommand = async (source, { session: { id, name, archived } }) => {
  await source.call('session/archive', { session: id, archived: true });
  const record = recordOf(source, id);
  const done = `Archived ${name}.${describeUndelivered([record])} \`reeve unarchive ${id}\` brings it back.`;
  return { json: sessionJson(record.session), text: archived ? `${name} is archived already.` : done };
};

const unarchive: SessionCommand = async (source, { session: { id, name, archived } }) => {
  await source.call('session/archive', { session: id, archived: false });
  return {
    json: sessionJson(recordOf(source, id).session),
    text: archived ? `Brought back ${name}.` : `${name} is not archived.`,
  };
};
