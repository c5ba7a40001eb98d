/** A throw-away home in which the real agents reach nothing but the scripted model. The tests use it too. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface OfflineHome {
  root: string;
  modelUrl: string;
  path: string;
}

/** Fills `root`, and returns the whole environment for whatever runs in it. */
export function createOfflineHome({ root, modelUrl, path }: OfflineHome) {
  const environment = {
    PATH: path,
    LANG: 'C.UTF-8',
    HOME: root,
    TMPDIR: join(root, 'tmp'),
    REEVE_HOME: join(root, 'reeve'),
    CODEX_HOME: join(root, 'codex'),
    SCRIPTED_MODEL_KEY: 'made-up',
    ...claudeEnvironment(root, modelUrl),
    ...OPENCODE_ENVIRONMENT,
    ...presetsEnvironment(modelUrl),
  };
  const opencodeHome = join(root, '.config', 'opencode');
  for (const directory of [
    environment.TMPDIR,
    environment.CODEX_HOME,
    environment.CLAUDE_CONFIG_DIR,
    join(opencodeHome, 'node_modules'),
    join(root, '.gemini'),
    join(root, '.qwen'),
  ]) {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
  }
  writeFileSync(join(environment.CODEX_HOME, 'config.toml'), codexConfig(modelUrl));
  writeFileSync(join(opencodeHome, 'opencode.json'), JSON.stringify(opencodeConfig(modelUrl), null, 2));
  // With this lock, OpenCode does not try to install its plugin package.
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  writeFileSync(join(opencodeHome, 'package-lock.json'), JSON.stringify(lock));
  writeFileSync(join(root, '.gemini', 'settings.json'), JSON.stringify(quietSettings('gemini-api-key')));
  writeFileSync(join(root, '.qwen', 'settings.json'), JSON.stringify(qwenSettings(modelUrl)));
  return environment;
}

/** Of Gemini CLI and Copilot CLI. */
function presetsEnvironment(modelUrl: string) {
  return {
    GEMINI_API_KEY: 'made-up',
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: 'made-up',
    COPILOT_MODEL: 'm1',
  };
}

/** Gemini CLI and Qwen Code share these keys. */
function quietSettings(selectedType: string) {
  return {
    security: { auth: { selectedType } },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  };
}

/** With no `OPENAI_API_KEY`, which Codex and OpenCode would take for a login of theirs. */
function qwenSettings(modelUrl: string): object {
  const model = (id: string) => ({ id, baseUrl: `${modelUrl}/v1`, envKey: 'SCRIPTED_MODEL_KEY' });
  return {
    ...quietSettings('openai'),
    model: { name: 'm1' },
    modelProviders: { openai: [model('m1'), model('m2')] },
    tools: { todoWrite: { enabled: true } },
    memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
  };
}

function claudeEnvironment(root: string, modelUrl: string) {
  return {
    CLAUDE_CONFIG_DIR: join(root, 'claude'),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'made-up',
    CLAUDE_CODE_MAX_RETRIES: '1',
    // Together these give it the checklist tool that takes a whole list in one call.
    CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    CLAUDE_CODE_ENABLE_TASKS: '0',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

const OPENCODE_ENVIRONMENT = {
  OPENCODE_PURE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  OPENCODE_DISABLE_CLAUDE_CODE: '1',
  OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
  npm_config_offline: 'true',
};

/** It sets no permissions, so that OpenCode allows nearly everything unless Reeve sees to it. */
function opencodeConfig(modelUrl: string): object {
  const model = {
    tool_call: true,
    attachment: true,
    modalities: { input: ['text', 'image'], output: ['text'] },
    limit: { context: 200_000, output: 8000 },
    cost: { input: 3, output: 15 },
  };
  const options = { baseURL: `${modelUrl}/v1`, apiKey: 'made-up' };
  return {
    model: 'scripted/m1',
    small_model: 'scripted/m1',
    enabled_providers: ['scripted'],
    autoupdate: false,
    share: 'disabled',
    lsp: false,
    formatter: false,
    provider: { scripted: { npm: '@ai-sdk/anthropic', options, models: { m1: model, m2: model } } },
  };
}

function codexConfig(modelUrl: string): string {
  return `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
suppress_unstable_features_warning = true
web_search = "disabled"

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_MODEL_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 2

[analytics]
enabled = false

[feedback]
enabled = false

[features]
plugins = false
apps = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
shell_snapshot = false
default_mode_request_user_input = true
request_permissions_tool = true

[tools.update_plan]
enabled = true
`;
}
