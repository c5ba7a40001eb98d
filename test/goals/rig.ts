/** A goal on the puppet agent, whose checks are real commands in a directory of their own. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createDirectories } from '../../src/config/paths.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { startPuppet } from '../rig/puppet.ts';

export const check = (text: string) => ({ type: 'check', text });

export async function startWithoutGoal(capabilities = {}) {
  const project = temporaryDirectory();
  const puppet = await startPuppet({ enforcement: 'asking', ...capabilities }, { cwd: project });
  createDirectories(puppet.paths);
  let texts = 0;
  const goal = () => puppet.record().session.goal;

  /** The agent takes the message that is on its way, and begins. */
  async function begin() {
    await expect.poll(() => puppet.record().outbox[0]?.delivery).toBe('sent');
    await puppet.emit({ type: 'turn-started' }, { type: 'delivered', message: puppet.record().outbox[0].id });
  }

  async function end(text = 'Working on it.') {
    await puppet.emit(
      { type: 'item', item: { kind: 'text', id: `text${++texts}`, subagent: null, status: 'done', text } },
      { type: 'turn-ended', outcome: { status: 'completed' } },
    );
  }

  return {
    ...puppet,
    project,
    goal,
    begin,
    end,
    async turn(text?: string) {
      await begin();
      await end(text);
    },
    set: (draft = {}) => puppet.call('goal/set', { draft: { objective: 'Fix the login', ...draft } }),
    sent: () => puppet.received.filter(([method]) => method === 'send').map(([, text]) => text),
    until: (fields: object) => expect.poll(goal).toMatchObject(fields),
    write(name: string, content: string) {
      mkdirSync(join(project, name, '..'), { recursive: true });
      writeFileSync(join(project, name), content);
    },
  };
}

export async function startGoal(draft = {}, capabilities = {}) {
  const rig = await startWithoutGoal(capabilities);
  await rig.set(draft);
  return rig;
}
