/** An agent lists its models only within a session, so the list of the latest one is kept for `inspect`. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentReport } from '../../model/agent.ts';
import { readJson } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import type { AgentHost } from '../contract.ts';

export function knownModels(host: AgentHost, name: string, executable: string) {
  const digest = sha256(JSON.stringify([name, executable]));
  const file = join(host.files, `acp-models-${digest.slice(0, 16)}.json`);
  return {
    read: () => readJson(file, AgentReport.shape.models) ?? [],
    write(models: AgentReport['models']): void {
      writeFileSync(file, JSON.stringify(models), { mode: 0o600 });
    },
  };
}
