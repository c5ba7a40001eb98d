/** What a session's finished items tell about its work. */
import { relative, resolve } from 'node:path';
import { pathsOf } from '../../../model/file-change.ts';
import type { ItemContent } from '../../../model/item.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { Policy, Step } from '../../step/step.ts';

/** As GitHub, Gitea, GitLab, Bitbucket and Azure DevOps spell them. */
const PULL_REQUEST =
  /https:\/\/[\w.:-]{1,100}(?:\/[\w.%~-]{1,100}){2,10}\/(?:pulls?|merge_requests|pull-requests|pullrequest)\/\d{1,10}\b/g;
const ONLY_LOOKS = /\b(list|view|status|checkout|diff|checks|get|read|search|log|cat|grep|rg)\b/i;
const MAKES = /creat|\bopen(ed)?\b|\braised\b|\bsubmitted\b|\bnew\b/i;
const READ_LENGTH = 20_000;
const KEPT_LINKS = 5;

export const workPolicy: Policy = {
  hear(step, event) {
    if (event.type === 'item') noteWork(step, event.item);
  },
};

function noteWork(step: Step, item: ItemContent): void {
  const { work, cwd, pullRequests = [] } = step.session;
  if (item.status !== 'done') return;
  if (item.kind === 'edit' && work) {
    const real = (path: string) => step.around.origin().realPath(resolve(cwd, path)) ?? path;
    const paths = pathsOf(item.files).map((path) => relative(work.root, real(path)));
    const edited = new Set([...work.edited, ...paths.filter((path) => !path.startsWith('../'))]);
    step.update({ work: { ...work, edited: [...edited].slice(0, LIMITS.listedFiles) } });
  }
  const links = linksIn(item);
  if (links.length > 0)
    step.update({ pullRequests: [...new Set([...pullRequests, ...links])].slice(-KEPT_LINKS) });
}

/** A link that the session only looked at is not one that it produced. */
function linksIn(item: ItemContent): string[] {
  const find = (text: string) => text.slice(-READ_LENGTH).match(PULL_REQUEST) ?? [];
  if (item.kind === 'text') return MAKES.test(item.text) ? find(item.text) : [];
  if (item.kind !== 'command' && item.kind !== 'tool') return [];
  const words = item.text.replaceAll('_', ' ');
  return MAKES.test(words) || !ONLY_LOOKS.test(words) ? find(item.output).slice(-1) : [];
}
