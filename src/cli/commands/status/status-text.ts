import type { Counts } from '../../../model/counts.ts';
import type { Printout } from '../../core/output.ts';

/** Takes the counts of each supervisor that runs, and the names of the hosts that could not be reached. */
export function statusOf(running: Counts[], unreached: string[], tmux = false): Printout {
  const sum = (key: keyof Counts) => running.reduce((total, counts) => total + counts[key], 0);
  const counts = {
    needsYou: sum('needsYou'),
    working: sum('working'),
    failed: sum('failed'),
    idle: sum('idle'),
    stopped: sum('stopped'),
    requests: sum('requests'),
  };
  const json = { running: running.length > 0, ...counts, unreached };
  if (tmux)
    return {
      json,
      text: [tmuxSegment(counts), unreached.length > 0 && `? ${unreached.length}`].filter(Boolean).join(' '),
    };
  const words = json.running ? inWords(counts) : 'The supervisor is not running.';
  return { json, text: unreached.length > 0 ? `${words} · not reached: ${unreached.join(', ')}` : words };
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
