/** What a supervisor knows that helps to start a session. */
import { z } from 'zod';
import { Time } from './marks.ts';
import { Settings } from './session.ts';

/** What the person chose for a session. A setting that they left to their config is not among them. */
export const LastChoices = z.object({
  agent: z.string().optional(),
  worktree: z.boolean().optional(),
  settings: Settings.pick({ model: true, effort: true, access: true, approvals: true, sandbox: true }),
});
export type LastChoices = z.infer<typeof LastChoices>;

export const RecentRepository = z.object({
  repo: z.string(),
  /** When its latest session was started. */
  at: Time,
  choices: LastChoices.optional(),
});
export type RecentRepository = z.infer<typeof RecentRepository>;

/** What a session would get in some directory if nothing were chosen. The profile goes before the agent's config. */
export const StartPreview = z.object({ repo: z.string(), profile: Settings, config: Settings });
export type StartPreview = z.infer<typeof StartPreview>;

const KEPT_REPOSITORIES = 50;

/** Newest first. A session that brings no choices leaves the earlier ones. */
export function withRecent(all: readonly RecentRepository[], { repo, at, choices }: RecentRepository) {
  const earlier = all.find((other) => other.repo === repo);
  const entry = { repo, at: Math.max(at, earlier?.at ?? at), choices: choices ?? earlier?.choices };
  const others = all.filter((other) => other !== earlier);
  return [entry, ...others].sort((a, b) => b.at - a.at).slice(0, KEPT_REPOSITORIES);
}
