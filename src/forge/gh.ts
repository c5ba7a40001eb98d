/** The person's own `gh`. It finds its login by itself, so no token passes through Reeve. */
import { execa } from 'execa';
import { z } from 'zod';
import type { Checkout } from '../git/git.ts';
import { addressOf } from './remote.ts';

const WAIT_MS = 60_000;
const EXIT_NO_LOGIN = 4;
/** These would colour its output, or add its traffic to it. */
const PLAIN = {
  GH_FORCE_TTY: '',
  CLICOLOR_FORCE: '',
  GH_DEBUG: '',
  DEBUG: '',
  NO_COLOR: '1',
  GH_PAGER: 'cat',
};
const QUIET = { GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' };

/** Its message is a sentence that names the cause. */
export class ForgeFailure extends Error {
  constructor(
    readonly kind: 'no-gh' | 'no-login' | 'other-forge' | 'rate-limit' | 'failed',
    message: string,
  ) {
    super(message);
  }
}

/** The repository that takes the pull requests. For a fork, that is the one it was forked from. */
export interface Forge {
  root: Checkout;
  host: string;
  owner: string;
  name: string;
}

async function gh(root: Checkout, args: string[], input = ''): Promise<string> {
  const { failed, code, exitCode, timedOut, stdout, stderr } = await execa('gh', args, {
    cwd: root.path,
    env: { ...root.environment, ...PLAIN, ...QUIET },
    extendEnv: false,
    input,
    timeout: WAIT_MS,
    reject: false,
  });
  if (!failed) return stdout;
  if (code === 'ENOENT') throw new ForgeFailure('no-gh', '`gh` is not installed.');
  if (timedOut) throw new ForgeFailure('failed', '`gh` did not answer within a minute.');
  // Its usage follows, in which any of the words below may stand.
  if (stderr.startsWith('unknown flag'))
    throw new ForgeFailure('failed', `\`gh\` failed: ${stderr.split('\n')[0]}.`);
  if (/known GitHub host|correspond to the GH_HOST/.test(stderr))
    throw new ForgeFailure('other-forge', '`gh` does not know this forge.');
  if (exitCode === EXIT_NO_LOGIN || /HTTP 401/.test(stderr))
    throw new ForgeFailure('no-login', '`gh` is not logged in: `gh auth login` does that.');
  if (/rate limit|HTTP 429/i.test(stderr))
    throw new ForgeFailure('rate-limit', "The forge's rate limit is reached.");
  const said = [stderr, ...detailsIn(stdout)].join(' ').replace(/\s+/g, ' ').trim();
  throw new ForgeFailure('failed', `\`gh\` failed: ${said.slice(0, 500).replace(/\.$/, '')}.`);
}

const Refusal = z.object({ message: z.string(), errors: z.array(z.object({ message: z.string() })) });

/** Of a refusal, `gh` itself may print only "Validation Failed". */
function detailsIn(body: string): string[] {
  return Refusal.safeParse(jsonIn(body)).data?.errors.map(({ message }) => message) ?? [];
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parsed<T>(shape: z.ZodType<T>, text: string): T {
  const answer = shape.safeParse(jsonIn(text));
  if (!answer.success) throw new ForgeFailure('failed', '`gh` gave an answer that Reeve cannot read.');
  return answer.data;
}

/** `gh` picks among the remotes, and calls no host that it does not know as GitHub's. */
export async function forgeOf(root: Checkout): Promise<Forge> {
  const { url } = parsed(z.object({ url: z.string() }), await gh(root, ['repo', 'view', '--json', 'url']));
  const address = addressOf(url);
  const [owner, name] = address?.path.split('/') ?? [];
  if (!address || !owner || !name) throw new ForgeFailure('failed', `\`gh\` named no repository: ${url}.`);
  return { root, host: address.host, owner, name };
}

function api({ root, host }: Forge, path: string, body?: object): Promise<string> {
  const posting = body ? ['--method', 'POST', '--input', '-'] : [];
  return gh(root, ['api', '--hostname', host, ...posting, path], body && JSON.stringify(body));
}

/** Plain text with its colours, not yet cleaned. `path` is below the repository's. */
export async function download({ root, host, owner, name }: Forge, path: string): Promise<string> {
  const args = ['api', '--hostname', host, `repos/${owner}/${name}/${path}`];
  try {
    // A new `gh` prints coloured text only with this flag. An old one refuses the flag before it calls anything.
    return await gh(root, [...args, '--allow-escape-sequences']);
  } catch (error) {
    if (error instanceof ForgeFailure && error.message.includes('unknown flag')) return gh(root, args);
    throw error;
  }
}

export async function post<T>(forge: Forge, path: string, body: object, shape: z.ZodType<T>): Promise<T> {
  return parsed(shape, await api(forge, `repos/${forge.owner}/${forge.name}/${path}`, body));
}

/** Asks for fields of the repository. Foreign text goes only in `variables`. */
export async function query<T>(
  forge: Forge,
  title: string,
  fields: string,
  variables: Record<string, string | number>,
  shape: z.ZodType<T>,
): Promise<T> {
  const all = { ...variables, owner: forge.owner, name: forge.name };
  const declared = Object.entries(all).map(
    ([key, value]) => `$${key}: ${typeof value === 'number' ? 'Int' : 'String'}!`,
  );
  const text = `query ${title}(${declared.join(', ')}) { repository(owner: $owner, name: $name) { ${fields} } }`;
  const answer = await api(forge, 'graphql', { query: text, variables: all });
  return parsed(z.object({ data: z.object({ repository: shape }) }), answer).data.repository;
}
