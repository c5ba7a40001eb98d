import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentReport } from '../../../model/agent.ts';
import { describeError } from '../../../model/problem.ts';
import type { AgentSettings } from '../../../model/session.ts';
import type { Launch } from '../../../system/processes.ts';
import type { Agent, AgentHost, Installation, OpenOptions } from '../../contract.ts';
import { locateProgram, missingReport, refuseVersion, versionReport } from '../../installation.ts';
import { installedVersion } from '../../known-versions.ts';
import { ownProcess } from '../../left-variables.ts';
import { knownModels } from '../known-models.ts';
import { CAPABILITIES, HOME_VARIABLES, OPTIONS, openInProcess, PROOF_OF_DELIVERY } from '../process.ts';
import { settingsPaths } from '../settings-paths.ts';
import { untrustedSettings } from '../trust.ts';
import type { Preset } from './preset.ts';

const CAVEATS = [
  'A missing login shows only in its first session.',
  'It starts only in repositories whose settings you trust.',
];

export function createPresetAgent(preset: Preset, host: AgentHost): Agent {
  const { program, dialect, settings, homeVariable, howToLogIn } = preset;
  const name = program.command;
  const locate = (installation: Installation) => locateProgram(program, installation);

  async function inspect(installation: Installation): Promise<AgentReport> {
    const report = { ...missingReport(name), isOptional: installation.executable === undefined };
    try {
      report.executable = locate(installation);
      const version = await installedVersion(report.executable, installation.environment);
      const models = knownModels(host, name, report.executable).read();
      const caveats = [...CAVEATS, ...(preset.caveats ?? [])];
      return { ...report, status: 'ready', caveats, models, ...versionReport(program, version) };
    } catch (error) {
      return { ...report, status: report.executable ? 'broken' : 'missing', advice: describeError(error) };
    }
  }

  async function launch(session: OpenOptions, secretsFile: string): Promise<Launch> {
    const { environment, profile } = session;
    const executable = locate({ environment, executable: profile.executable });
    refuseVersion(program, await installedVersion(executable, environment));
    const { args, env } = preset.start({ environment, files: host.files, secretsFile, session });
    return { executable, args, environment: { ...environment, ...env } };
  }

  function whyUnasked({ cwd, environment }: OpenOptions): string | null {
    const rules = preset.unaskedRules?.(cwd, environment) ?? [];
    if (rules.length === 0) return null;
    return `${name} would act without asking (${rules.join('; ')}), so neither this session's access nor a deny grant would hold. Remove that, or use full access with no deny grant.`;
  }

  return {
    name,
    capabilities: { ...CAPABILITIES, cost: false, ...preset.capabilities },
    proofOfDelivery: PROOF_OF_DELIVERY,
    options: [...OPTIONS, 'home'],
    homeVariables: [...HOME_VARIABLES, homeVariable],
    environmentForHome: (home) => ({ [homeVariable]: home }),
    loginVariables: preset.loginVariables,
    locate,
    isLastResort: true,
    inspect,
    untrustedSettings: (cwd, environment) => untrustedSettings({ name, settings }, cwd, environment),
    settingsPaths: (cwd, environment) => settingsPaths(cwd, environment, [`.${name}`, ...settings]),
    variablesLeftBy: ({ id }, byProcess) => ownProcess(`acp-${id}`, byProcess, ['OPENCODE_SERVER_PASSWORD']),
    open(options, emit) {
      const manner = {
        dialect,
        askingMode: dialect.askingMode,
        howToLogIn,
        whyUnasked: () => whyUnasked(options),
        warnings: (now: AgentSettings) => preset.warnings?.(options, now) ?? [],
      };
      const ifBroken = `Check that \`${name}\` runs by itself.`;
      const secretsFile = join(host.files, `secrets-${options.session}.json`);
      const starter = {
        dialects: [dialect],
        name,
        settings,
        ifBroken,
        launch: () => launch(options, secretsFile),
        mannerFor: () => manner,
      };
      return openInProcess(starter, host, options, emit).finally(() => rmSync(secretsFile, { force: true }));
    },
  };
}
