import { Problem } from '../../model/problem.ts';
import { inSandbox } from '../../sandbox/confinement.ts';
import type { Agent, AgentHost } from '../contract.ts';
import { readVersion, versionFault } from '../installation.ts';
import { ownProcess } from '../left-variables.ts';
import { LOGIN_VARIABLES } from './billing.ts';
import { Conversation } from './conversation.ts';
import { Guards } from './guards.ts';
import { claudeHistory } from './history.ts';
import { ClaudeHooks } from './hooks/hooks.ts';
import { CLAUDE, inspect, locate } from './installation.ts';
import { ownServers } from './mcp.ts';
import { ownSettings } from './own-mode.ts';
import { STARTED_BY } from './process.ts';
import { settingsPaths } from './settings-paths.ts';
import { untrustedSettings } from './trust.ts';
import { isUnused } from './unused.ts';

/** By Reeve 0.1 and the SDK. */
const ADDED_VARIABLES = [
  STARTED_BY,
  'CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_AGENT_SDK_VERSION',
  'CLAUDE_CODE_SDK_READS_SESSION_STATE',
  'CLAUDE_CODE_SDK_READS_STARTUP_MARKS',
  'BUN_ENABLE_CRASH_REPORTING',
];

export function createClaude(host: AgentHost): Agent {
  const hooks = new ClaudeHooks(host);
  const guards = new Guards();
  return {
    name: 'claude',
    capabilities: {
      enforcement: 'asking',
      optionalSandbox: true,
      autoApprovals: true,
      steer: true,
      compact: true,
      rewind: true,
      plan: true,
      nativeReview: false,
      questions: true,
      subagents: true,
      images: true,
      cost: true,
      spendCap: true,
      editCommand: true,
      structuredOutput: 'at-start',
      denialReason: true,
      denialTakesOthers: false,
      survivesCrash: false,
      mcpFailures: true,
    },
    proofOfDelivery: 'The model replies to a call that names the message, or its history holds it',
    options: [
      'executable',
      'home',
      'model',
      'effort',
      'instructions',
      'mcp',
      'forbidTools',
      'contextWindow',
      'compactTokens',
      'tier',
    ],
    inSandbox,
    exposesCommondir: 'from-any-worktree',
    homeVariables: ['CLAUDE_CONFIG_DIR', 'HOME'],
    environmentForHome: (home) => ({ CLAUDE_CONFIG_DIR: home }),
    loginVariables: LOGIN_VARIABLES,
    locate,
    isUnused,
    ownSettings: ({ environment }, cwd) => ownSettings(cwd, environment),
    mcpServers: ownServers,
    inspect: (installation) => inspect(host, installation),
    untrustedSettings,
    settingsPaths,
    variablesLeftBy: ({ id }, byProcess) => ownProcess(`claude-${id}`, byProcess, ADDED_VARIABLES),
    history: claudeHistory(host),
    hooks,
    async open(options, emit) {
      if (options.elsewhere) return hooks.join(options, emit);
      const { environment, profile } = options;
      const executable = locate({ environment, executable: profile.executable });
      const fault = versionFault(CLAUDE, await readVersion(executable, environment));
      if (fault) throw new Problem('failed', fault);
      return Conversation.open({ host, executable, guards }, options, emit);
    },
  };
}
