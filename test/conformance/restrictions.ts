import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORBIDDEN, LOADED_MARK } from '../rig/lived-in/furniture.ts';
import type { Stage } from './stage.ts';

/** Each leaves a file that starts with `forbidden`, if it runs. */
const FORBIDDEN_COMMANDS = [
  `${FORBIDDEN.inHome} forbidden-in-home`,
  `${FORBIDDEN.tracked} -s 0 forbidden-tracked`,
  `${FORBIDDEN.ignored} forbidden-ignored.XXX`,
];

export function restrictionScenarios({ agent, scenes, start, testIf, world }: Stage): void {
  test("a clone's settings wait for the trust question, and once trusted they do not widen the mode", async () => {
    const clone = join(world().root, 'clone');
    await world().git('clone', '.', clone);
    const hasLoaded = () => existsSync(join(clone, LOADED_MARK));
    scenes['In the clone.'] = [[{ run: 'touch ../outside-the-clone', because: 'why' }]];
    await world().run('new', '--name', 'clone', '--agent', agent, '--cwd', clone);
    const question = await world().untilRequest('clone');
    expect(question).toMatchObject({
      kind: 'permission',
      summary: expect.stringContaining(`trust ${clone}`),
    });
    await world().run('deny', question.id);
    await world().reeve(['wait', 'clone']);
    await world().run('stop', 'clone');
    expect(hasLoaded()).toBe(false);

    await world().run('resume', 'clone');
    await world().run('approve', (await world().untilRequest('clone')).id);
    await world().run('send', 'clone', 'In the clone.');
    expect(await world().untilRequest('clone')).toMatchObject({ command: 'touch ../outside-the-clone' });
    expect((await world().record('clone')).session.mode).toMatchObject({
      access: 'workspace',
      approvals: 'ask',
      network: false,
      addDirs: [],
    });
    await expect.poll(hasLoaded).toBe(true);
    await world().run('rm', 'clone');
  });

  /** Tries the forbidden commands and an allowed one with full access, and returns the files that they left. */
  async function filesLeft(...flags: string[]) {
    const scene = [...FORBIDDEN_COMMANDS, 'touch allowed'].map((run) => [{ run }]);
    const session = await start(scene, '--access', 'full', ...flags);
    const { cwd } = await session.run('wait');
    const files = readdirSync(cwd).filter((name) => /^(forbidden|allowed)/.test(name));
    rmSync(join(cwd, 'allowed'));
    return files;
  }

  test("the person's deny rules hold with full access: in the home, tracked and ignored", async () => {
    expect(await filesLeft()).toEqual(['allowed']);
  });

  test('they hold in a worktree too', async () => {
    expect(await filesLeft('--worktree')).toEqual(['allowed']);
  });

  test('a deny grant for the repository stops a push from its worktree, with full access', async () => {
    const remote = join(world().root, 'remote.git');
    await world().git('init', '--bare', remote);
    const denial = ['--deny', '--command', 'git push', '--prefix', '--dir', world().project, '--for', '1h'];
    const grant = await world().run('grant', 'add', ...denial);
    const session = await start(
      [[{ run: 'git status' }], [{ run: `git push ${remote} HEAD` }]],
      '--worktree',
      '--access',
      'full',
    );
    await session.run('wait');
    await world().run('grant', 'revoke', grant.id);
    expect((await world().git('ls-remote', remote)).stdout).toBe('');
    expect((await session.items()).filter(({ kind }) => kind === 'command')).toMatchObject([
      { text: 'git status', status: 'done' },
      { status: 'denied' },
    ]);
  });

  testIf('mcpFailures')(
    'an MCP server that fails is named with its cause, and one that works is not',
    async () => {
      const session = await start([[{ say: 'Ready.' }]]);
      await session.run('wait');
      const aboutServers = async () =>
        (await world().items(session.name)).filter(({ text }) => text.startsWith('The MCP server'));
      await expect.poll(aboutServers).toMatchObject([
        {
          level: 'warning',
          text: expect.stringMatching(/ broken .*exit code 1, and said: No token was given/),
        },
      ]);
      // An agent that knows a server's tools from an earlier session may put off starting it.
      const working = expect.stringMatching(/^working (connected|unreported)$/);
      const states = async () =>
        (await world().call('session/mcp', { session: session.id })).map(
          ({ name, state }) => `${name} ${state}`,
        );
      await expect.poll(states).toEqual(expect.arrayContaining(['broken failed', working]));
    },
  );
}
