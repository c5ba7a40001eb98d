import { BUILD, type Build, compareBuilds, describeBuild } from '../../version.ts';

/** What to say of a supervisor of this machine, unless it is of this very build. */
export function otherBuild(supervisor: Build): string | null {
  const age = compareBuilds(supervisor, BUILD);
  if (age === 'same') return null;
  const cure = age === 'older' ? '`reeve daemon restart` replaces it.' : 'Upgrade this one.';
  return `It is ${age} than this Reeve, ${describeBuild(BUILD)}. ${cure}`;
}
