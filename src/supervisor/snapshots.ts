import type { Snapshots } from '../api/subscriptions.ts';
import type { Supervisor } from './runtime/supervisor.ts';

export function snapshotsOf(supervisor: Supervisor): Snapshots {
  const { runners, transcripts } = supervisor;
  return {
    overview: (records) => supervisor.overview(records),
    idsByUrgency: () => runners.idsByUrgency(),
    records: (ids) => ids.flatMap((id) => runners.get(id)?.record ?? []),
    transcript: (id) => ({ ...id, ...transcripts.page(id) }),
  };
}
