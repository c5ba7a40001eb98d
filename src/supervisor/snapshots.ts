import type { Snapshots } from '../api/subscriptions.ts';
import { countsOf } from '../model/counts.ts';
import type { Supervisor } from './runtime/supervisor.ts';

export function snapshotsOf(supervisor: Supervisor): Snapshots {
  const { runners, transcripts } = supervisor;
  return {
    overview: (records) => supervisor.overview(records),
    counts: () => countsOf({ records: runners.counted() }),
    idsByUrgency: () => runners.idsByUrgency(),
    records: (ids) => runners.published(ids),
    transcript: (id) => ({ ...id, ...transcripts.page(id) }),
  };
}
