/** Asks the forge about all of a repository's pushed branches in one call. One timer serves every session. */
import { findPullRequests } from '../../forge/find.ts';
import { type Forge, ForgeFailure, forgeOf } from '../../forge/gh.ts';
import { describeError } from '../../model/problem.ts';
import { isOpen } from '../../model/pull-request.ts';
import { MINUTE } from '../../model/time-units.ts';
import { Alarm } from '../../system/alarm.ts';
import type { Services } from '../runtime/live-session.ts';
import { type Follower, newsOf, type Pushed, pushedOf, sourceOf } from './follower.ts';
import { backOff, pauseAfter } from './pace.ts';
import { respond } from './respond.ts';

/** Long enough for the sessions of a new supervisor to share its first call. */
const FIRST_LOOK_MS = 2000;
/** What `gh` finds its login and its host by. */
const ACCOUNT_VARIABLE = /^(GH_|GITHUB_(\w+_)?TOKEN$|HOME$|XDG_CONFIG_HOME$)/;
/** One failure is a laptop between two networks. */
const FAILURES_TO_TELL = 3;

/** The sessions of one repository whose `gh` is the same person. */
interface PollGroup {
  forge?: Omit<Forge, 'root'>;
  isAsking?: boolean;
  failures: number;
  notBefore: number;
}

const pollers = new WeakMap<Services, Poller>();

export function pollerOf(services: Services): Poller {
  const poller = pollers.get(services) ?? new Poller(services);
  pollers.set(services, poller);
  return poller;
}

class Poller {
  /** Never rejects. A shutdown does not wait for it, as the forge may be slow to answer. */
  latestLook = Promise.resolve();
  private readonly followers = new Set<Follower>();
  private readonly groups = new Map<string, PollGroup>();
  private readonly alarm: Alarm;
  /** A rate limit is the account's, so it holds for every repository. */
  private notBefore = 0;

  constructor(private readonly services: Services) {
    this.alarm = new Alarm(services.clock, () => {
      this.latestLook = this.look();
    });
  }

  follow(follower: Follower): void {
    if (this.followers.size === 0) this.alarm.set(this.services.clock.now() + FIRST_LOOK_MS);
    this.followers.add(follower);
    follower.job.signal.addEventListener('abort', () => {
      this.followers.delete(follower);
      if (this.followers.size === 0) this.alarm.set(undefined);
    });
  }

  private async look(): Promise<void> {
    const { clock, log, phase } = this.services;
    const now = clock.now();
    this.alarm.set(now + MINUTE);
    if (phase() !== 'serving' || now < this.notBefore) return;
    const byKey = new Map<string, Pushed[]>();
    try {
      for (const follower of [...this.followers]) {
        const pushed = await pushedOf(follower);
        if (pushed) byKey.set(keyOf(follower), [...(byKey.get(keyOf(follower)) ?? []), pushed]);
      }
      await Promise.all([...byKey].map(([key, members]) => this.poll(key, members, now)));
    } catch (error) {
      log(`pull requests: ${describeError(error)}`);
    }
  }

  private async poll(key: string, members: Pushed[], now: number): Promise<void> {
    const group = this.groups.get(key) ?? { failures: 0, notBefore: 0 };
    this.groups.set(key, group);
    if (group.isAsking || now < group.notBefore || !members.some((each) => isDue(each, now))) return;
    group.isAsking = true;
    try {
      await ask(group, members, now);
      group.failures = 0;
    } catch (error) {
      const kind = error instanceof ForgeFailure ? error.kind : 'failed';
      group.notBefore = now + backOff(kind, ++group.failures);
      if (kind === 'rate-limit') this.notBefore = group.notBefore;
      else group.forge = undefined;
      if (group.failures === (kind === 'failed' ? FAILURES_TO_TELL : 1)) tellOfFailure(members, error);
    } finally {
      group.isAsking = false;
    }
  }
}

function keyOf({ job, repository }: Follower): string {
  const account = Object.entries(job.live.environment()).filter(([name]) => ACCOUNT_VARIABLE.test(name));
  return JSON.stringify([repository, account.sort()]);
}

function isDue(pushed: Pushed, now: number): boolean {
  const { asked } = pushed.follower;
  return !asked || asked.news !== newsOf(pushed) || now - asked.at >= pauseAfter(asked.at - asked.quietSince);
}

async function ask(group: PollGroup, members: Pushed[], now: number): Promise<void> {
  const [first] = members;
  if (!first) return;
  const root = sourceOf(first.follower);
  const { host, owner, name } = group.forge ?? (await forgeOf(root));
  group.forge = { host, owner, name };
  const forge = { ...group.forge, root };
  const before = members.map(({ follower }) => follower.job.live.record.session.pullRequest);
  const heads = members.map(({ branch, place }) => ({ owner: place.owner, branch }));
  const answers = await findPullRequests(forge, heads);
  for (const [index, pushed] of members.entries()) {
    const { follower } = pushed;
    // A landing has pushed meanwhile, and knows better.
    if (follower.job.live.record.session.pullRequest !== before[index]) continue;
    const found = answers[index];
    if (found && !follower.job.signal.aborted) await respond({ ...pushed, forge, found });
    const news = newsOf(pushed);
    const quietSince = follower.asked?.news === news ? follower.asked.quietSince : now;
    follower.asked = { at: now, news, quietSince };
  }
}

/** Only where a row would otherwise go stale without a word. */
function tellOfFailure(members: Pushed[], error: unknown): void {
  const text = `Its pull request may have changed since it was last seen. ${describeError(error)} Reeve tries again later.`;
  for (const { follower } of members)
    follower.job.apply((step) => {
      if (isOpen(step.session.pullRequest))
        step.notice('warning', text, `pull-request-unseen:${step.session.pullRequest?.head}`);
    });
}
