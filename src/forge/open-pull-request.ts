import { z } from 'zod';
import type { Checkout } from '../git/git.ts';
import type { LandResult } from '../model/landing.ts';
import { describeUnpublished, NO_REMOTE } from '../model/landing-wording.ts';
import { Problem } from '../model/problem.ts';
import type { PullRequest } from '../model/pull-request.ts';
import { findPullRequests } from './find.ts';
import { ForgeFailure, forgeOf, post } from './gh.ts';
import { type Push, push } from './push.ts';
import { countUnpublished } from './pushed-branch.ts';
import { type Address, addressOfRemote, remoteFor } from './remote.ts';

const TITLE_LENGTH = 250;
const BODY_LENGTH = 60_000;

export interface Proposal extends Omit<Push, 'remote'> {
  target: string;
  /** Its first line is the title. A pull request that is open already keeps its words. */
  message: string;
}

export interface Opened {
  /** `pull-request`, or `pushed` with what is left to do. */
  result: LandResult;
  /** For the session's field of that name. */
  pullRequest?: PullRequest;
}

/** Safe to repeat after a crash. Throws a `Problem` if nothing could be pushed. */
export async function openPullRequest(root: Checkout, proposal: Proposal): Promise<Opened> {
  const { branch, target, commit } = proposal;
  const remote = await remoteFor(root, branch);
  if (!remote) throw new Problem('conflict', NO_REMOTE);
  const along = describeUnpublished(target, await countUnpublished(root, { remote, target, commit }));
  const told = (text: string) => (along ? `${along} ${text}` : text);
  await push(root, { ...proposal, remote });
  const address = await addressOfRemote(root, remote);
  const leftToDo = (cause: string, where = ''): Opened => {
    const reason = `Pushed ${branch} to ${remote}. ${cause} Open its pull request into ${target} yourself${where}`;
    return { result: { outcome: 'pushed', commit, reason: told(reason) } };
  };
  if (!address) return leftToDo('That remote is on no forge.', '.');
  try {
    const pullRequest = { ...(await findOrCreate(root, address, proposal)), branch };
    const reason = told(`Its pull request is ${pullRequest.url}`);
    return { result: { outcome: 'pull-request', commit, reason }, pullRequest };
  } catch (error) {
    if (!(error instanceof ForgeFailure)) throw error;
    const range = [target, branch].map((name) => encodeURIComponent(name).replaceAll('%2F', '/')).join('...');
    const link = `https://github.com/${address.path}/compare/${range}?expand=1`;
    return leftToDo(error.message, address.host === 'github.com' ? `: ${link}` : `, on ${address.host}.`);
  }
}

async function findOrCreate(root: Checkout, address: Address, proposal: Proposal): Promise<PullRequest> {
  const { branch, target, commit, message } = proposal;
  const forge = await forgeOf(root);
  const [owner = ''] = address.path.split('/');
  const [found] = await findPullRequests(forge, [{ owner, branch }]);
  const known = found?.pullRequest;
  if (known?.state === 'merged' && known.head === commit) return known;
  // The forge may take a moment to see the push, and its verdicts are then still those of the last head.
  const fresh = { head: commit, checks: 'none', hasConflicts: false } as const;
  if (known?.state === 'open' || known?.state === 'draft')
    return known.head === commit ? known : { ...known, ...fresh };
  const [title = '', ...rest] = message.trim().split('\n');
  const words = { title: title.slice(0, TITLE_LENGTH), body: rest.join('\n').trim().slice(0, BODY_LENGTH) };
  const wish = { ...words, head: `${owner}:${branch}`, base: target };
  const made = await post(forge, 'pulls', wish, z.object({ html_url: z.string(), number: z.number() }));
  return { url: made.html_url, number: made.number, state: 'open', review: 'none', ...fresh };
}
