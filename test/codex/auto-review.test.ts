import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addConfig, createCodexWorld, outsideTheSandbox } from './rig.ts';

test("Codex's own reviewer decides only under --approvals auto, into the ledger, and never past a deny grant", async () => {
  const world = await createCodexWorld();
  const outside = outsideTheSandbox();
  const touch = (name: string) => ({ run: `touch ${outside}/${name}`, because: 'why' });
  addConfig(world, { approvals_reviewer: 'auto_review' });
  // The reviewer is the same scripted model.
  world.improvise = () => {
    const outcome = world.calls.at(-1).body.includes('/risky') ? 'deny' : 'allow';
    const verdict = { outcome, risk_level: 'low', user_authorization: 'high', rationale: `I ${outcome} it.` };
    return [{ say: JSON.stringify(verdict) }];
  };

  expect((await world.open('a')).mode.approvals).toBe('ask');
  await world.run('set', 'a', '--effort', 'low');
  expect((await world.notices('a')).match(/use `--approvals auto`/g)).toHaveLength(1);

  expect((await world.run('set', 'a', '--approvals', 'auto')).mode.approvals).toBe('auto');
  const forbidden = touch('forbidden');
  await world.run('grant', 'add', '--deny', '--command', forbidden.run, '--session', 'a', '--for', '1h');
  await world.play('a', touch('fine'), forbidden, touch('risky'), {
    create: `${outside}/risky.txt`,
    content: 'x',
  });
  expect(readdirSync(outside)).toEqual(['fine']);
  expect(await world.run('ledger')).toMatchObject([
    { by: 'auto', decision: 'approved', outcome: 'done', content: { command: touch('fine').run } },
    { by: 'grant', decision: 'denied', content: { command: forbidden.run } },
    { by: 'auto', decision: 'denied', reply: { reason: 'I deny it.' } },
    { by: 'auto', decision: 'denied', kind: 'edit' },
  ]);
  expect(await world.notices('a')).not.toContain('review approved');
});
