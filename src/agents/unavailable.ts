import { Problem } from '../model/problem.ts';
import type { Agent } from './contract.ts';
import { missingReport } from './installation.ts';

/** Stands in for an agent that the config no longer names, so that its sessions can still be read and removed. */
export function unavailableAgent(name: string, advice: string): Agent {
  const refuse = () => {
    throw new Problem('failed', advice);
  };
  return {
    name,
    capabilities: {
      enforcement: 'none',
      steer: false,
      compact: false,
      plan: false,
      nativeReview: false,
      questions: false,
      subagents: false,
      images: false,
      cost: false,
      denialReason: false,
      denialTakesOthers: false,
      survivesCrash: false,
    },
    proofOfDelivery: '',
    options: [],
    homeVariables: [],
    environmentForHome: refuse,
    locate: refuse,
    settingsPaths: () => [],
    open: async () => refuse(),
    inspect: async () => ({ ...missingReport(name), advice }),
  };
}
