import type { Agent } from '../../agents/contract.ts';
import type { Profile } from '../../model/profile.ts';
import type { Settings } from '../../model/session.ts';

/** An agent, with what a profile adds to it. */
export interface Choice {
  agent: Agent;
  profileName: string | null;
  profile: Profile;
  /** For what the session's own settings leave out. */
  defaults: Settings;
  home: string | undefined;
}
