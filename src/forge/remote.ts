/** Where a branch is pushed, as far as git alone can tell. */
import type { Checkout } from '../git/git.ts';

export interface Address {
  host: string;
  /** As in `acme/shop`. */
  path: string;
}

const OVER_NETWORK = { timeout: 120_000 };
const WITH_SCHEME = /^(?:https?|ssh|git|git\+ssh):\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.+)$/;
const LIKE_SCP = /^(?:[^/@]*@)?([^/:]+):(?!\/\/)\/?(.+)$/;

/** Null for a folder. It leaves out any password that the URL holds. */
export function addressOf(url: string): Address | null {
  const [, host, path] = WITH_SCHEME.exec(url) ?? LIKE_SCP.exec(url) ?? [];
  return host && path ? { host, path: path.replace(/(\.git)?\/*$/, '') } : null;
}

export async function addressOfRemote(root: Checkout, remote: string): Promise<Address | null> {
  return addressOf((await root.find('remote', 'get-url', '--push', '--', remote)) ?? '');
}

/** The one that `git push` would pick for the branch, else `origin`, else the only one. */
export async function remoteFor(root: Checkout, branch: string): Promise<string | null> {
  const remotes = ((await root.find('remote')) ?? '').split('\n').filter(Boolean);
  if (remotes.length < 2) return remotes[0] ?? null;
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const named = await Promise.all(keys.map((key) => root.find('config', '--get', key)));
  return [...named, 'origin'].find((name) => name !== null && remotes.includes(name)) ?? null;
}

/** Brings a commit's history from a remote's ref. No branch moves, and the person's FETCH_HEAD stays. */
export async function fetchRef(root: Checkout, remote: string, ref: string): Promise<void> {
  const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  await root.with(OVER_NETWORK).read('fetch', ...flags, '--', remote, ref);
}

/** The commit that a branch is at on the remote, if it is there. It is fetched too. */
export async function tipAt(root: Checkout, remote: string, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const listed = await root.with(OVER_NETWORK).read('ls-remote', '--', remote, ref);
  const tip = listed
    .split('\n')
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split('\t')[0];
  if (tip && !(await root.commitOf(tip))) await fetchRef(root, remote, ref);
  return tip;
}

/** The remote that names this repository. Beside a fork, that is not the one to push to. */
export async function remoteOf(
  root: Checkout,
  { owner, name }: { owner: string; name: string },
): Promise<string | null> {
  for (const remote of (await root.read('remote')).split('\n')) {
    const address = addressOf((await root.find('remote', 'get-url', '--', remote)) ?? '');
    if (address?.path.toLowerCase() === `${owner}/${name}`.toLowerCase()) return remote;
  }
  return null;
}
