/** What every ACP agent has, whether a preset or config.toml says how to start it. */
import type { Capabilities } from '../../model/capabilities.ts';
import type { Agent, AgentHost, Connection, Emit, OpenOptions } from '../contract.ts';
import { knownModels } from './known-models.ts';
import type { Starter } from './manner.ts';
import { openConversation } from './opening.ts';
import { Peer } from './peer.ts';
import { carrySettings } from './settings-files.ts';
import { refuseIfUntrusted } from './trust.ts';

export const CAPABILITIES: Capabilities = {
  enforcement: 'asking',
  steer: false,
  compact: false,
  compactCommand: true,
  rewind: false,
  plan: true,
  nativeReview: false,
  questions: false,
  subagents: false,
  images: true,
  cost: true,
  denialReason: false,
  denialTakesOthers: false,
  survivesCrash: false,
};

export const PROOF_OF_DELIVERY = 'The model begins to answer, or the turn ends normally';
export const OPTIONS: Agent['options'] = ['executable', 'model', 'effort', 'instructions', 'mcp'];
export const HOME_VARIABLES = ['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME'];

/** Each session has a process of its own. */
export async function openInProcess(
  starter: Starter,
  host: AgentHost,
  options: OpenOptions,
  emit: Emit,
): Promise<Connection> {
  refuseIfUntrusted(starter, options);
  await carrySettings(starter, options);
  const launch = { ...(await starter.launch()), cwd: options.cwd };
  const peer = await Peer.start(starter, `acp-${options.session}`, launch, host);
  options.onProcess?.(peer.owned);
  try {
    const asLaunched = { ...options, environment: launch.environment };
    const conversation = await openConversation(peer, starter, asLaunched, emit, host.clock);
    knownModels(host, starter.name, launch.executable).write(conversation.choices.models);
    return conversation;
  } catch (error) {
    await peer.close();
    throw error;
  }
}
