/** OpenCode stands in for any ACP agent, set up to ask as such an agent has to be. */
import { stringify } from 'smol-toml';

export const ACP = {
  command: ['opencode', 'acp'],
  // A plain `"bash":"ask"` would replace the patterns in the person's own config, and so their denials.
  env: { OPENCODE_CONFIG_CONTENT: '{"permission":{"bash":{"*":"ask"},"edit":"ask"}}' },
  asks: true,
};

/** The lines of config.toml that make it the agent `acp`. */
export const ACP_CONFIG = stringify({ agents: { acp: ACP } });
