import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { loginIdentity } from '../../src/agents/codex/config/home.ts';
import { sessionVariables } from '../../src/agents/codex/config/variables.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { outside } from '../rig/outside.ts';
import { FOREVER, gate } from '../rig/world.ts';
import { addConfig, createCodexWorld, serve } from './rig.ts';

const USES_LOGIN = {
  model_provider: 'mine',
  model_providers: { mine: { name: 'mine', wire_api: 'responses', requires_openai_auth: true } },
};

function subscription(email: string, issuedAt = 1) {
  const auth = { chatgpt_plan_type: 'plus', chatgpt_account_id: email };
  const claims = { sub: email, email, iat: issuedAt, exp: 4e9, 'https://api.openai.com/auth': auth };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.made-up`;
  const tokens = {
    id_token: token,
    access_token: token,
    refresh_token: `made-up-${issuedAt}`,
    account_id: email,
  };
  return { auth_mode: 'chatgpt', tokens, last_refresh: new Date().toISOString() };
}

test("on a shared server each session's commands, and its sub-agents', get its own terminal's variables", async () => {
  const world = await createCodexWorld();
  addConfig(world, {
    features: { shell_snapshot: true },
    shell_environment_policy: {
      filters: { 'PRIVATE_*': 'exclude', 'gpg_*': 'exclude' },
      set: { TERM_PROGRAM: 'mine' },
    },
  });
  Object.assign(world.env, { PRIVATE_NOTE: 'private', GPG_TTY: 'tty', TERM_PROGRAM: 'theirs' });
  await world.reeve(['new', '--name', 'first'], { env: { DISPLAY: ':1', TMUX: 'first-tmux' } });
  await world.reeve(['new', '--name', 'second'], { env: { TMUX: 'second-tmux' } });
  const { id } = (await world.record('second')).session;
  const print = (file: string) => ({
    tool: 'exec_command',
    input: { cmd: `echo "$REEVE_SESSION,$TMUX,$DISPLAY,$PRIVATE_NOTE,$GPG_TTY,$TERM_PROGRAM" > ${file}` },
  });

  const task = world.scene(print('by-child'));
  const message = world.scene(print('by-parent'), { delegate: task, name: 'child' });
  await world.reeve(['send', 'second', message], { env: { TMUX: 'second-tmux' } });
  await expect.poll(() => world.file('by-child')).toBe(`${id},second-tmux,,,,mine\n`);
  expect(world.file('by-parent')).toBe(`${id},second-tmux,,,,mine\n`);
  expect(world.servers()).toHaveLength(1);
  const places = [join(world.env.CODEX_HOME, 'sessions'), world.env.REEVE_HOME];
  expect(await execa('grep', ['-rlD', 'skip', 'second-tmux', ...places], { reject: false })).toMatchObject({
    stdout: '',
  });
});

test.each([
  [{ inherit: 'core' }, ''],
  [{ include_only: ['PATH', 'TMUX'] }, 'tmux'],
])('with the policy %j a command gets no more than that lets through', async (policy, expected) => {
  const world = await createCodexWorld();
  addConfig(world, { shell_environment_policy: policy });
  Object.assign(world.env, { TMUX: 'tmux', DATABASE_URL: 'shop' });
  await world.open('a');
  await world.play('a', 'echo "$REEVE_SESSION$DATABASE_URL$TMUX" > seen');
  expect(world.file('seen')).toBe(`${expected}\n`);
});

test('a pattern in the policy is a glob, in either case', () => {
  const config = { shell_environment_policy: { exclude: ['ssh_?uth*', 'TM.X'] } };
  const { shell_environment_policy: policy } = sessionVariables(config, { SSH_AUTH_SOCK: 'a', TMUX: 'b' });
  expect(policy.set).toEqual({ TMUX: 'b' });
});

test('a new login serves a new session and a failed one, while another keeps the old server up', async () => {
  const world = await createCodexWorld();
  const keys = [];
  const provider = await serve((request, response) => {
    keys.push(request.headers.authorization);
    const isValid = request.headers.authorization === 'Bearer made-up-new';
    response.writeHead(isValid ? 307 : 401, { location: `${world.model.url}${request.url}` }).end();
  });
  addConfig(world, USES_LOGIN);
  const base_url = `${provider}/v1`;
  addConfig(world, {
    model_providers: { mine: { base_url, request_max_retries: 0, stream_max_retries: 0 } },
  });
  const logIn = (key: string) =>
    write(world.env.CODEX_HOME, { 'auth.json': { auth_mode: 'apikey', OPENAI_API_KEY: key } });

  logIn('made-up-old');
  await world.open('bystander');
  await world.start('a', 'hello');
  expect((await world.reeve(['wait', 'a'])).stdout).toContain('The login is missing or was refused');
  expect(keys.at(-1)).toBe('Bearer made-up-old');
  const [old] = world.servers();

  logIn('made-up-new');
  const began = Date.now();
  await world.run('send', 'a', 'again');
  await world.run('wait', 'a');
  expect(Date.now() - began, "the old server's lock must not hold it up").toBeLessThan(45_000);
  expect(world.heard()).toEqual(['hello', 'again']);
  await world.start('b', 'hi');
  expect(await world.run('wait', 'b')).toMatchObject({ state: 'idle' });
  expect(world.servers()).toHaveLength(2);
  expect(world.servers()).toContainEqual(old);
  expect((await world.record('b')).session.billing).toEqual({ payer: 'API key given to `codex login`' });
});

test('a refreshed token is the same login, and another account is not', () => {
  const CODEX_HOME = temporaryDirectory();
  const identityOf = (login: object) => {
    writeFileSync(join(CODEX_HOME, 'auth.json'), JSON.stringify(login));
    return loginIdentity({ CODEX_HOME });
  };
  expect(identityOf(subscription('pat@example.com', 1))).toEqual(
    identityOf(subscription('pat@example.com', 2)),
  );
  expect(identityOf(subscription('pat@example.com'))).not.toEqual(
    identityOf(subscription('sam@example.com')),
  );
});

test('a session and `doctor` say who is billed', async () => {
  const world = await createCodexWorld();
  await world.open('a');
  expect((await world.record('a')).session.billing).toEqual({ payer: 'API key in SCRIPTED_MODEL_KEY' });

  const backend = await serve((_, response) => {
    const routing = {
      workspace_backend_origin: backend.replace('http', 'https'),
      account_routing_override: 'NO_CONSTRAINT',
    };
    response.end(JSON.stringify({ accounts: [{ id: 'pat@example.com', plan_type: 'plus', ...routing }] }));
  });
  addConfig(world, { ...USES_LOGIN, chatgpt_base_url: backend });
  addConfig(world, { model_providers: { mine: { base_url: `${world.model.url}/v1` } } });
  write(world.env.CODEX_HOME, { 'auth.json': subscription('pat@example.com') });
  const { agents } = JSON.parse((await world.reeve(['doctor', '--json'])).stdout);
  expect(agents.find(({ name }) => name === 'codex').billing).toEqual({
    payer: 'ChatGPT plus subscription (pat@example.com)',
  });
});

test('a turn that Codex cuts short at a new login says so, and goes on with the next message', async () => {
  const world = await createCodexWorld();
  await world.start('a', world.scene(FOREVER));
  await expect.poll(() => world.calls).toHaveLength(1);
  write(world.env.CODEX_HOME, { 'auth.json': { auth_mode: 'apikey', OPENAI_API_KEY: 'made-up' } });
  expect((await world.reeve(['wait', 'a'])).stdout).toContain('as its login has changed');
  expect(await world.play('a', 'echo again')).toEqual([expect.stringContaining('again')]);
});

test('after a crash a turn is rejoined on its own server, and so is a sub-agent that has ended meanwhile', async () => {
  const world = await createCodexWorld();
  const [parent, child] = [gate(), gate()];
  world.scenes.help = [[{ until: child.until }, { say: 'Helped' }]];
  world.scenes.work = [[{ delegate: 'help', name: 'child' }], [{ until: parent.until }, { say: 'Finished' }]];
  await world.reeve(['new', 'work', '--name', 'a'], { env: { DATABASE_URL: 'lost in the crash' } });
  await expect.poll(() => world.calls).toHaveLength(3);
  await expect.poll(async () => (await world.record('a')).session.workingSubagents).toBe(1);
  const servers = world.servers();
  const locks = () =>
    readdirSync(join(world.env.CODEX_HOME, 'thread-writer-locks')).filter((name) => /^\w.*lock$/.test(name));
  await world.killSupervisor();
  child.open();
  await expect.poll(locks).toHaveLength(1);

  await world.run('ls');
  await expect
    .poll(async () => (await world.record('a')).session.subagents)
    .toMatchObject([{ status: 'done' }]);
  parent.open();
  await world.run('wait', 'a');
  expect(await world.ofKind('a', 'text')).toContainEqual(expect.objectContaining({ text: 'Finished' }));
  expect(world.servers()).toEqual(servers);
});

test("a profile's MCP server by URL gets its headers, and they are written nowhere", async () => {
  const world = await createCodexWorld();
  const seen = [];
  const server = await serve((request, response) => {
    seen.push(request.headers['x-token']);
    response.writeHead(500).end();
  });
  world.configure(`[profiles.work]
agent = "codex"
[profiles.work.mcp.remote]
url = "${server}/mcp"
headers = { X-Token = "made-up-header" }`);
  await world.start('a', 'hello', '--agent', 'work');
  await expect.poll(() => world.notices('a')).toContain('The MCP server remote did not start');
  expect(seen).toContain('made-up-header');
  const { stdout } = await outside(world, 'grep', ['-rlD', 'skip', 'made-up-header', world.root]);
  expect(stdout).toBe(join(world.env.REEVE_HOME, 'config.toml'));
});
