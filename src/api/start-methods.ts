/** What the new-session form asks, before there is a session. */
import { z } from 'zod';
import { RecentRepository, StartPreview } from '../model/starting.ts';
import { Nothing, reads } from './method.ts';

/** Absolute, or starting with `~`. */
const InDirectory = z.object({ cwd: z.string() });

/** They run git wherever they are told to, which an agent could use to get past its sandbox. */
const PERSON_ONLY = { callers: 'person' } as const;

export const START_METHODS = {
  /** Newest first, also those whose sessions have been removed. */
  'repository/recent': reads(Nothing, z.array(RecentRepository)),
  /** Reads files, and starts no agent. `agent` is an agent or a profile. */
  'session/preview': {
    ...reads(InDirectory.extend({ agent: z.string().optional() }), StartPreview),
    ...PERSON_ONLY,
  },
  /** As `file/complete`. */
  'directory/files': {
    ...reads(InDirectory.extend({ typed: z.string() }), z.array(z.string())),
    ...PERSON_ONLY,
  },
};
