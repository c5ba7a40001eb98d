/** A message in the forms that Codex takes. */
import { z } from 'zod';
import type { ReviewTarget } from '../../model/review.ts';
import type { OpenOptions, OutgoingMessage } from '../contract.ts';
import type { Rpc } from './rpc.ts';

const Skill = z.object({
  name: z.string(),
  description: z.string(),
  path: z.string(),
  scope: z.string(),
  enabled: z.boolean(),
});
type Skill = z.infer<typeof Skill>;
const Skills = z.object({ data: z.array(z.object({ skills: z.array(Skill) })) });

export async function listSkills(rpc: Rpc, cwd: string, forceReload = false): Promise<Skill[]> {
  const { data } = await rpc.read(Skills, 'skills/list', { cwds: [cwd], forceReload });
  return data.flatMap(({ skills }) => skills).filter(({ enabled }) => enabled);
}

/** A repository's own count only if it is trusted. */
export async function skillsFor(rpc: Rpc, { cwd, trusted, elsewhere }: OpenOptions): Promise<Skill[]> {
  return (await listSkills(rpc, cwd)).filter(({ scope }) => scope !== 'repo' || trusted || elsewhere);
}

export async function toInput(
  rpc: Rpc,
  options: OpenOptions,
  { text, images = [] }: OutgoingMessage,
): Promise<object[]> {
  const [, called] = /^\/(\S+)/.exec(text) ?? [];
  const skill = called && (await skillsFor(rpc, options)).find(({ name }) => name === called);
  return [
    { type: 'text', text: skill ? `$${text.slice(1)}` : text },
    ...(skill ? [{ type: 'skill', name: skill.name, path: skill.path }] : []),
    ...images.map(({ path }) => ({ type: 'localImage', path })),
  ];
}

export function toReviewTarget(target: ReviewTarget): object {
  switch (target.type) {
    case 'uncommitted':
      return { type: 'uncommittedChanges' };
    case 'branch':
      return { type: 'baseBranch', branch: target.base };
    case 'commit':
      return { type: 'commit', sha: target.commit };
  }
}
