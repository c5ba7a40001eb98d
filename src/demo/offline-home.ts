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
  };
  for (const directory of [environment.TMPDIR, environment.CODEX_HOME]) {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
  }
  writeFileSync(join(environment.CODEX_HOME, 'config.toml'), codexConfig(modelUrl));
  return environment;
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
