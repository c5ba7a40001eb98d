import { fetchCounts } from '../api/counts.ts';
import { resolvePaths } from '../config/paths.ts';
import type { Counts } from '../model/counts.ts';
import type { Outcome } from './output.ts';

const NONE: Counts = { needsYou: 0, working: 0, failed: 0, idle: 0, stopped: 0, requests: 0 };

export async function status({ tmux }: { tmux?: boolean }): Promise<Outcome> {
  const counts = await fetchCounts(resolvePaths());
  const json = { running: counts !== null, ...(counts ?? NONE) };
  if (tmux) return { json, text: tmuxSegment(counts ?? NONE) };
  return { json, text: counts ? inWords(counts) : 'The supervisor is not running.' };
}

function inWords({ needsYou, working, failed, idle, stopped }: Counts): string {
  const parts = [
    needsYou && `${needsYou} ${needsYou === 1 ? 'needs' : 'need'} you`,
    failed && `${failed} failed`,
    working && `${working} working`,
    idle && `${idle} idle`,
    stopped && `${stopped} stopped`,
  ];
  return parts.filter(Boolean).join(' · ') || 'No sessions.';
}

/** Only numbers go into it: in a tmux format, a session's name could run a command. */
function tmuxSegment({ needsYou, working, failed, idle }: Counts): string {
  const parts = [
    needsYou && `#[reverse,bold] ◆ ${needsYou} #[noreverse,nobold]`,
    failed && `#[bold]✗ ${failed}#[nobold]`,
    working && `● ${working}`,
    idle && `○ ${idle}`,
  ];
  return parts.filter(Boolean).join(' ');
}
