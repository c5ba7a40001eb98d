/**
 * The real `gh` and git, and no network: `gh` talks to a stand-in on a Unix socket with a made-up token, and git's
 * ssh is a script that serves a bare repository.
 */
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { pollerOf } from '../../src/supervisor/pull-requests/poller.ts';
import { COMPLETED, STARTED } from '../rig/agent-events.ts';
import { startShop } from '../work/rig.ts';

const hasGh = (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, 'gh')));
/** In CI a missing `gh` fails the tests. */
export const testWithGh = test.skipIf(!hasGh && !process.env.CI);

export const MINUTE = 60_000;
export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 30_000 });

export async function startForge({ config = '' } = {}) {
  const world = await startShop({ config });
  const { shop, home, puppet } = world;
  const bare = join(home, 'shop.git');
  shop.git('clone', '--bare', '.', bare);
  const remote = (...args: string[]) =>
    execaSync('git', ['--git-dir', bare, ...args], {
      env: { PATH: process.env.PATH, HOME: home },
      extendEnv: false,
    }).stdout;
  const ssh = join(home, 'ssh');
  writeFileSync(ssh, `#!/bin/sh\nexec "\${2%% *}" '${bare}'\n`, { mode: 0o755 });
  shop.git('config', '--global', 'core.sshCommand', ssh);
  shop.git('config', '--global', 'ssh.variant', 'simple');
  shop.git('remote', 'add', 'origin', 'git@github.com:acme/shop.git');
  shop.git('fetch', 'origin');

  const forge = {
    pulls: [],
    /** The name of each query, or the path of any other call. */
    calls: [] as string[],
    log: '',
    refusal: null as { status: number; body: object } | null,
    open(branch: string, more = {}) {
      const number = forge.pulls.length + 1;
      const url = `https://github.com/acme/shop/pull/${number}`;
      const pull = { number, url, branch, base: 'main', owner: 'acme', state: 'OPEN', reviews: [], ...more };
      forge.pulls.push(pull);
      return pull;
    },
    /** As the forge's "Squash and merge" does, which also deletes the branch. */
    squash(pull) {
      const head = remote('rev-parse', pull.branch);
      const commit = remote('commit-tree', `${head}^{tree}`, '-p', 'main', '-m', 'Squashed');
      remote('update-ref', 'refs/heads/main', commit);
      remote('update-ref', `refs/pull/${pull.number}/head`, head);
      remote('update-ref', '-d', `refs/heads/${pull.branch}`);
      Object.assign(pull, { state: 'MERGED', head, commit, closedAt: puppet.clock.now() });
      return commit;
    },
  };

  function nodeOf(pull) {
    const head = pull.head ?? remote('rev-parse', pull.branch);
    const verdict = pull.failsAt ? (pull.failsAt(head) ? 'FAILURE' : 'SUCCESS') : null;
    return {
      ...{ url: pull.url, number: pull.number, state: pull.state, isDraft: false, baseRefName: pull.base },
      headRefOid: head,
      closedAt: pull.closedAt === undefined ? null : new Date(pull.closedAt).toISOString(),
      mergeable: pull.conflictsAt === head ? 'CONFLICTING' : 'MERGEABLE',
      reviewDecision: null,
      headRepositoryOwner: { login: pull.owner },
      mergeCommit: pull.commit ? { oid: pull.commit } : null,
      reviews: { totalCount: pull.reviews.length },
      latestOpinionatedReviews: { nodes: pull.reviews.filter((review) => review.authorCanPushToRepository) },
      commits: { nodes: [{ commit: { statusCheckRollup: verdict && { state: verdict } } }] },
    };
  }

  const queries = {
    RepositoryInfo: () => ({ url: 'https://github.com/acme/shop' }),
    PullRequestsOfBranches: ({ owner, name, ...branches }) =>
      Object.fromEntries(
        Object.entries(branches).map(([alias, branch]) => [
          alias,
          {
            nodes: forge.pulls
              .filter((pull) => pull.branch === branch)
              .map(nodeOf)
              .reverse(),
          },
        ]),
      ),
    ChecksOfCommit() {
      const run = {
        name: 'unit',
        conclusion: 'FAILURE',
        databaseId: 7,
        checkSuite: { app: { slug: 'github-actions' } },
      };
      return {
        object: { statusCheckRollup: { contexts: { nodes: [{ name: 'lint', result: 'SUCCESS' }, run] } } },
      };
    },
    ReviewsOfPullRequest: ({ number }) => ({
      pullRequest: { reviews: { nodes: forge.pulls[number - 1].reviews } },
    }),
  };

  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}');
    const name = /query (\w+)/.exec(body.query ?? '')?.[1] ?? request.url;
    forge.calls.push(name);
    const answer = (status: number, json: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    if (forge.refusal) return answer(forge.refusal.status, forge.refusal.body);
    if (name in queries) return answer(200, { data: { repository: queries[name](body.variables) } });
    if (name === '/repos/acme/shop/actions/jobs/7/logs') return response.end(forge.log);
    if (name !== '/repos/acme/shop/pulls') return answer(404, { message: 'Not Found' });
    const [owner, branch] = body.head.split(':');
    const { url, number } = forge.open(branch, {
      owner,
      base: body.base,
      title: body.title,
      body: body.body,
    });
    return answer(201, { html_url: url, number });
  });
  const socket = join(home, 'api');
  await once(server.listen(socket), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const ghConfig = join(home, '.config', 'gh');
  mkdirSync(ghConfig, { recursive: true });
  writeFileSync(join(ghConfig, 'config.yml'), `http_unix_socket: ${socket}\n`);
  // In the file rather than a variable, as `gh auth login` leaves it, so that it outlives a supervisor.
  const login = join(ghConfig, 'hosts.yml');
  writeFileSync(login, 'github.com:\n  user: test\n  oauth_token: made-up\n');

  /** A session that has written a file in a turn. */
  async function add(name: string, params = {}) {
    const session = await world.add(name, params);
    async function turn(work: () => void) {
      await eventually(() => session.session().turn).not.toBeNull();
      await puppet.emitOn(session.id, STARTED, {
        type: 'delivered',
        message: session.session().turn.message,
      });
      work();
      const item = {
        kind: 'command',
        id: `edit${puppet.received.length}`,
        subagent: null,
        status: 'done',
        text: 'true',
        output: '',
        exitCode: 0,
      };
      await puppet.emitOn(session.id, { type: 'item', item }, COMPLETED);
    }
    await session.call('message/send', { text: `Write ${name}`, mode: 'follow-up' });
    await turn(() => session.write(`${name}.txt`, `${name}\n`));
    await eventually(() => session.session().work?.files).toEqual([`${name}.txt`]);
    return {
      ...session,
      turn,
      branch: session.session().worktree?.branch,
      record: () => puppet.overview().records.find((record) => record.session.id === session.id),
      notices: () =>
        puppet
          .supervisor()
          .transcripts.page({ session: session.id, subagent: null })
          .items.flatMap((item) => (item.kind === 'notice' ? item.text : []))
          .join('\n'),
      async land(wishes = {}) {
        await session.call('land/start', { wishes: { pullRequest: true, ...wishes } });
        return session.call('land/wait');
      },
    };
  }

  /** Moves the clock a minute at a time, and lets each look end before the next. */
  async function pass(minutes: number) {
    for (let minute = 0; minute < minutes; minute += 1) {
      puppet.clock.advance(MINUTE);
      await pollerOf(puppet.supervisor().runner(puppet.session).services).latestLook;
    }
  }

  const followUps = (): string[] =>
    puppet.received.flatMap(([method, said]) =>
      method === 'send' && /^Your pull request/.test(said) ? said : [],
    );

  const crash = () => puppet.restartFrom({ PATH: process.env.PATH, HOME: home });

  return { ...world, add, crash, forge, remote, login, pass, followUps };
}

export function review(id: string, commit: string, body: string, more = {}) {
  const author = { author: { login: id }, authorCanPushToRepository: true, viewerDidAuthor: false };
  return {
    id,
    state: 'CHANGES_REQUESTED',
    commit: { oid: commit },
    body,
    comments: { nodes: [] },
    ...author,
    ...more,
  };
}
