import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { testWithSandbox } from '../rig/sandbox.ts';
import { createWorld } from '../rig/world.ts';

testWithSandbox.each(['codex', 'claude'])(
  "the checks of a sandboxed %s session write their tree, and not the person's checkout or branches",
  async (agent) => {
    const world = await createWorld({
      'Add a cart': [[{ run: 'echo cart > cart.txt' }], [{ say: 'I added a cart.' }]],
    });
    writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
    await world.git('init', '--initial-branch', 'main');
    await world.git('commit', '--allow-empty', '--message', 'Start');
    await world.start('cart', 'Add a cart', '--agent', agent, '--worktree', '--sandbox');
    await world.run('wait', 'cart');

    const checks = [
      'test -e cart.txt && touch built && git status --short',
      `! touch '${world.project}/touched' && ! git -C '${world.project}' branch made`,
    ];
    const landed = await world.reeve(['land', 'cart', ...checks.flatMap((check) => ['--check', check])]);
    expect(landed, landed.stdout + landed.stderr).toMatchObject({ exitCode: 0 });
    expect([world.file('cart.txt'), existsSync(join(world.project, 'touched'))]).toEqual(['cart\n', false]);
    expect((await world.git('log', '-1', '--format=%s')).stdout).toBe('Add a cart');
  },
);

testWithSandbox(
  "neither a set-up nor a teardown runs a sandboxed agent's files with the person's rights",
  async () => {
    const world = await createWorld();
    writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
    const notes = (word: string) => `echo ${word} >> "$REEVE_SOURCE/.git/ran"\n`;
    const ran = () => readFileSync(join(world.project, '.git/ran'), 'utf8').trim().split('\n');
    const files = { 'install.sh': '. ./step.sh\n', 'step.sh': notes('own'), 'down.sh': 'true\n' };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(world.project, name), text);
    for (const command of ['init -b main', 'add .', 'commit -m Start'])
      await world.git(...command.split(' '));
    const config = '[worktrees]\nsetup = "sh install.sh"\nteardown = "sh down.sh"\n';
    world.configure(config);
    await world.run('new', '--name', 'cart', '--agent', 'codex', '--worktree', '--sandbox');
    await world.run('wait', 'cart');
    const { path } = (await world.record('cart')).session.worktree;
    const land = async (check: string) =>
      JSON.parse((await world.reeve(['land', 'cart', '--check', check, '--json'])).stdout)[0];

    writeFileSync(join(path, 'step.sh'), notes('step'));
    expect(await land('true')).toMatchObject({
      outcome: 'refused',
      reason: expect.stringContaining('setup_inputs = []'),
    });
    world.configure(`${config}[landing]\nsetup_inputs = []\n`);
    expect(await land('grep step step.sh && exit 7')).toMatchObject({ failedCheck: { exitCode: 7 } });
    expect(ran()).toEqual(['own', 'own', 'own']);

    writeFileSync(join(path, 'install.sh'), notes('install'));
    expect(await land('true')).toMatchObject({
      outcome: 'refused',
      reason: expect.stringContaining('`sandbox = false` under [worktrees]'),
    });

    writeFileSync(join(path, 'install.sh'), 'touch installed\n');
    writeFileSync(join(path, 'down.sh'), notes('down'));
    expect(await land('test -e installed')).toMatchObject({
      outcome: 'landed',
      reason: expect.stringContaining('It ran in a sandbox'),
    });
    await world.reeve(['rm', 'cart']);
    await world.reeve(['worktrees', 'prune']);
    expect([ran(), existsSync(path)]).toEqual([['own', 'own', 'own'], true]);

    world.configure(`${config}sandbox = false\n`);
    await world.run('worktrees', 'prune');
    expect([ran(), existsSync(path)]).toEqual([['own', 'own', 'own', 'down'], false]);
  },
);
